// A PDF is read by poppler's pdftotext in a process of its own, so that a bad file costs only that.

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/document/block_writer.hpp"
#include "formats/document/readers.hpp"
#include "formats/html/token_stream.hpp"

namespace amble::document {
namespace {

/// pdftotext's exit status for a file whose permissions forbid copying its text.
constexpr int status_not_permitted = 3;

process::LimitedRun run_pdftotext(std::string_view bytes, const process::Limits& limits) {
    try {
        return process::run_limited(
            {.arguments = {"-htmlmeta", "-enc", "UTF-8", "-eol", "unix", "-", "-"},
             .program = "pdftotext"},
            bytes, limits);
    } catch (const Failure& failure) {
        throw Unreadable(Problem::Cause::no_reader,
                         "was not read: " + failure.error().cause +
                             "; install the package poppler-utils, which has pdftotext");
    }
}

void require_success(const process::LimitedRun& run, const process::Limits& limits) {
    if (run.end == process::LimitedRun::End::timed_out) {
        throw Unreadable(Problem::Cause::timed_out,
                         "took more than " + format_duration(limits.time) + " to read");
    }
    if (run.end == process::LimitedRun::End::too_much_output) {
        throw too_much_text();
    }
    if (run.status == 0) {
        return;
    }
    if (run.status == status_not_permitted || run.err.contains("Incorrect password")) {
        throw encrypted();
    }
    if (run.err.contains("Out of memory") || run.err.contains("bad_alloc")) {
        throw too_large("it needs more than " + format_bytes(limits.memory) + " of memory");
    }
    throw damaged();
}

void read_pdf_properties(std::string_view head, Contents& contents) {
    html::TokenStream tokens(head);
    while (const html::Token* token = tokens.next()) {
        if (token->kind == html::TokenKind::text && tokens.text_parent() == html::Tag::title) {
            contents.title = token->text();
        } else if (token->attribute("name") == "Author") {
            contents.author = token->attribute("content").value_or("");
        } else if (token->attribute("name") == "CreationDate") {
            contents.date = token->attribute("content").value_or("");
        }
    }
}

/// An empty line or a form feed ends a paragraph.
std::vector<Block> paragraphs_of(std::string_view text) {
    BlockWriter writer;
    writer.open_paragraph();
    while (!text.empty()) {
        const std::string_view line = take_line(text);
        if (line.starts_with('\f') || trim(line).empty()) {
            writer.close_paragraph();
            writer.open_paragraph();
        }
        std::string shown(trim(line));
        std::ranges::replace_if(shown, is_control, ' ');
        writer.write(shown.append("\n"));
    }
    writer.close_paragraph();
    return std::move(writer).finish();
}

}  // namespace

Contents read_pdf(std::string_view bytes, const process::Limits& limits) {
    const process::LimitedRun run = run_pdftotext(bytes, limits);
    require_success(run, limits);

    // The properties are escaped, and the text between these two tags is not.
    constexpr std::string_view opener = "<pre>";
    const std::string page = to_valid_utf8(run.out);
    const std::size_t start = page.find(opener);
    const std::size_t end = page.rfind("</pre>");
    if (start == std::string::npos || end == std::string::npos || end < start) {
        throw damaged();
    }
    const std::string_view before_end = std::string_view(page).substr(0, end);
    Contents contents{.blocks = paragraphs_of(before_end.substr(start + opener.size()))};
    if (contents.blocks.empty()) {
        throw run.err.contains("Syntax Error")
            ? damaged()
            : Unreadable(Problem::Cause::scanned,
                         "has no text, so it is probably scanned; run it through OCR");
    }
    read_pdf_properties(before_end.substr(0, start), contents);
    return contents;
}

}  // namespace amble::document
