#include "replay/captures.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <memory>

#include "base/text.hpp"

namespace amble::replay {
namespace {

constexpr std::string_view record_end = "\r\n\r\n";

struct Member {
    std::string data;
    Bytes offset;
    Bytes size;
};

/// The gzip members of a file, one after another.
class MemberReader {
public:
    explicit MemberReader(const FileStart& archive)
        : archive_(archive), file_(or_throw(File::open(archive.path, O_RDONLY))) {}

    /// False after the last.
    bool read(Member& member) {
        member.data.clear();
        member.offset = position();
        if (member.offset >= archive_.size) {
            return false;
        }
        isal_inflate_init(state_.get());
        state_->crc_flag = ISAL_GZIP;
        while (state_->block_state != ISAL_BLOCK_FINISH) {
            if (!inflate_more(member.data)) {
                refuse(member.offset);
            }
        }
        member.size = position() - member.offset;
        return true;
    }

    [[noreturn]] void refuse(Bytes offset) const {
        throw Failure(cannot_do(fmt::format("{} is damaged at byte {}", archive_.path.string(),
                                            format_count(offset.count)),
                                "restore it from a backup"));
    }

private:
    Bytes position() const { return read_ - Bytes{unused_}; }

    /// False if the data is corrupt, or has run out.
    bool inflate_more(std::string& data) {
        if (unused_ == 0) {
            input_ = file_.read_at(read_, std::min(mebibytes(1), archive_.size - read_));
            read_ += size_of(input_);
            unused_ = static_cast<std::uint32_t>(input_.size());
        }
        const bool had_input = unused_ > 0;
        state_->next_in = reinterpret_cast<std::uint8_t*>(input_.data()) + input_.size() - unused_;
        state_->avail_in = unused_;
        state_->next_out = reinterpret_cast<std::uint8_t*>(output_.data());
        state_->avail_out = static_cast<std::uint32_t>(output_.size());
        const int status = isal_inflate(state_.get());
        unused_ = state_->avail_in;
        const std::size_t made = output_.size() - state_->avail_out;
        data.append(output_, 0, made);
        return status == ISAL_DECOMP_OK &&
               (had_input || made > 0 || state_->block_state == ISAL_BLOCK_FINISH);
    }

    const FileStart& archive_;
    File file_;
    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
    std::string input_;
    std::string output_ = std::string(mebibytes(1).count, '\0');
    /// How much of the file has been read, and how much of that `input_` still holds.
    Bytes read_;
    std::uint32_t unused_ = 0;
};

/// Takes the lines up to the first empty one, and that too.
ResponseHead take_header(std::string_view& text) {
    const std::string_view whole = text;
    while (!take_line(text).empty()) {
    }
    return ResponseHead(std::string(whole.substr(0, whole.size() - text.size())));
}

}  // namespace

std::vector<FileStart> committed_archives(Workspace& workspace,
                                          std::vector<std::string>& warnings) {
    std::vector<FileStart> archives;
    auto rows =
        workspace.database().query("SELECT name, size FROM archives WHERE size > 0 ORDER BY id");
    while (rows.next()) {
        const Path path = workspace.folder() / rows.get<std::string>(0);
        if (std::error_code gone; exists(path, gone)) {
            archives.push_back({path, rows.get<Bytes>(1)});
        } else {
            warnings.push_back(fmt::format("{} is gone, and is left out", path.string()));
        }
    }
    return archives;
}

void each_capture(const FileStart& archive, const std::function<void(const Capture&)>& visit) {
    MemberReader members(archive);
    // A capture waits for the request record that follows it, and `held` for as long.
    std::optional<Capture> waiting;
    Member held;
    for (Member member; members.read(member);) {
        std::string_view block = member.data;
        ResponseHead fields = take_header(block);
        if (!fields.raw().starts_with("WARC/") || !block.ends_with(record_end)) {
            members.refuse(member.offset);
        }
        block.remove_suffix(record_end.size());
        const std::string type(fields.find("WARC-Type").value_or(""));
        if (waiting) {
            if (type == "request") {
                waiting->method = split_once(block, ' ').first;
            }
            visit(*waiting);
            waiting.reset();
        }
        if (type == "response" || type == "revisit") {
            ResponseHead http = take_header(block);
            waiting = {std::move(fields), std::move(http), block, "GET",
                       member.offset,     member.size};
            std::swap(member, held);
        }
    }
    if (waiting) {
        visit(*waiting);
    }
}

}  // namespace amble::replay
