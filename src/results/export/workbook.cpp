#include "results/export/workbook.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <xlsxwriter.h>

#include <algorithm>

#include "base/handle.hpp"
#include "base/temp_folder.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"

namespace amble {
namespace {

constexpr lxw_row_t most_rows = 1'048'576;
/// In bytes, which is within the limit of 32,767 characters.
constexpr std::size_t longest_text = 32'000;
/// Of 1970, as spreadsheets count days.
constexpr double first_unix_day = 25'569;

void check(lxw_error error) {
    if (error != LXW_NO_ERROR) {
        throw Failure(cannot_do(fmt::format("cannot write the workbook: {}", lxw_strerror(error)),
                                "check that the folder for temporary files has room"));
    }
}

/// Spreadsheets read "_x0041_" as "A", unless its first "_" is itself written that way.
bool starts_an_escape(std::string_view text) {
    return text.size() >= 7 && text.starts_with("_x") && text[6] == '_' &&
           std::ranges::all_of(text.substr(2, 4), [](char c) { return hex_value(c) >= 0; });
}

/// Without what XML forbids.
std::string cell_text(std::string_view text) {
    std::string safe;
    while (!text.empty() && safe.size() < longest_text) {
        if (starts_an_escape(text)) {
            safe += "_x005F";
        }
        const char32_t c = take_code_point(text);
        const bool is_forbidden = (c < 0x20 && c != '\n') || c == 0xfffe || c == 0xffff;
        append_utf8(safe, is_forbidden ? U' ' : c);
    }
    return text.empty() ? safe : safe + "…";
}

double width_for(std::string_view column) {
    static const auto wide = split(
        "url from to title detail description h1 canonical text cause fix reason referrer "
        "redirect_to linked_from diff final_url expected problem",
        " ");
    if (std::ranges::count(wide, column) > 0) {
        return 50;
    }
    return column == "check" || column.ends_with("_at") ? 26 : 15;
}

struct CellWriter {
    lxw_worksheet* sheet;
    lxw_row_t row;
    lxw_col_t column;
    lxw_format* time_format;

    lxw_error operator()(std::nullptr_t) const { return LXW_NO_ERROR; }
    lxw_error operator()(bool value) const {
        return worksheet_write_boolean(sheet, row, column, value ? 1 : 0, nullptr);
    }
    lxw_error operator()(std::int64_t value) const { return (*this)(static_cast<double>(value)); }
    lxw_error operator()(double value) const {
        return worksheet_write_number(sheet, row, column, value, nullptr);
    }
    lxw_error operator()(std::string_view text) const {
        return worksheet_write_string(sheet, row, column, cell_text(text).c_str(), nullptr);
    }
    lxw_error operator()(Time time) const {
        const double days = to_seconds(time.time_since_epoch()) / to_seconds(24h);
        return worksheet_write_number(sheet, row, column, first_unix_day + days, time_format);
    }
    lxw_error operator()(std::span<const std::string> list) const {
        return (*this)(std::string_view(fmt::format("{}", fmt::join(list, "\n"))));
    }
};

}  // namespace

struct Workbook::Book {
    TempFolder folder;
    Path file = folder.path() / "book.xlsx";
    Handle<lxw_workbook, lxw_workbook_free> workbook;
    lxw_format* heading_format = nullptr;
    lxw_format* time_format = nullptr;
};

class Workbook::Sheets final : public RowWriter {
public:
    Sheets(Book& book, std::string_view name) : book_(book), name_(name) {}

    void begin(std::vector<std::string_view> columns) override {
        columns_.assign(columns.begin(), columns.end());
        add_sheet();
    }

    void write(const std::vector<Cell>& row) override {
        if (rows_ == most_rows) {
            add_sheet();
        }
        lxw_col_t column = 0;
        for (const Cell& cell : row) {
            check(std::visit(CellWriter{sheet_, rows_, column++, book_.time_format}, cell));
        }
        ++rows_;
    }

private:
    void add_sheet() {
        const std::string name = ++sheets_ == 1 ? name_ : fmt::format("{} {}", name_, sheets_);
        sheet_ = workbook_add_worksheet(book_.workbook.get(), name.c_str());
        check(sheet_ ? LXW_NO_ERROR : LXW_ERROR_CREATING_TMPFILE);
        lxw_col_t column = 0;
        for (const std::string& heading : columns_) {
            check(worksheet_set_column(sheet_, column, column, width_for(heading), nullptr));
            check(worksheet_write_string(sheet_, 0, column++, cell_text(heading).c_str(),
                                         book_.heading_format));
        }
        worksheet_freeze_panes(sheet_, 1, 0);
        // A spreadsheet extends the filter over the rows below.
        check(worksheet_autofilter(sheet_, 0, 0, 0, static_cast<lxw_col_t>(column - 1)));
        rows_ = 1;
    }

    Book& book_;
    std::string name_;
    std::vector<std::string> columns_;
    lxw_worksheet* sheet_ = nullptr;
    int sheets_ = 0;
    lxw_row_t rows_ = 0;
};

Workbook::Workbook() : book_(std::make_unique<Book>()) {
    std::string folder = book_->folder.path();
    lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = folder.data()};
    book_->workbook.reset(workbook_new_opt(book_->file.c_str(), &options));
    check(book_->workbook ? LXW_NO_ERROR : LXW_ERROR_MEMORY_MALLOC_FAILED);
    book_->heading_format = workbook_add_format(book_->workbook.get());
    format_set_bold(book_->heading_format);
    book_->time_format = workbook_add_format(book_->workbook.get());
    format_set_num_format(book_->time_format, R"(yyyy-mm-dd hh:mm:ss "UTC")");
}

Workbook::~Workbook() = default;

std::unique_ptr<RowWriter> Workbook::add_table(std::string_view name) {
    return std::make_unique<Sheets>(*book_, name);
}

void Workbook::finish(const TextSink& sink) {
    check(workbook_close(book_->workbook.release()));
    const File file = or_throw(File::open(book_->file, O_RDONLY));
    for (Bytes offset;;) {
        const std::string piece = file.read_at(offset, mebibytes(1));
        if (piece.empty()) {
            return;
        }
        sink(piece);
        offset += size_of(piece);
    }
}

}  // namespace amble
