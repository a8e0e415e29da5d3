#pragma once

#include <memory>
#include <string_view>

#include "results/export/row_writer.hpp"

namespace amble {

/// An xlsx file. Rows go to temporary files, so memory stays small. Text is always stored as
/// text, never as a formula or a link. Methods throw `Failure`.
class Workbook {
public:
    Workbook();
    Workbook(const Workbook&) = delete;
    Workbook& operator=(const Workbook&) = delete;
    ~Workbook();

    /// For a sheet of this name. A table too long for one goes on in "NAME 2".
    std::unique_ptr<RowWriter> add_table(std::string_view name);
    /// Call it once, when the writers are done.
    void finish(const TextSink& sink);

private:
    struct Book;
    class Sheets;

    std::unique_ptr<Book> book_;
};

}  // namespace amble
