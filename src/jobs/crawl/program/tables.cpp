#include "jobs/crawl/program/tables.hpp"

namespace amble::crawl {

std::vector<ExportedTable> tables() {
    return {{"pages", export_crawled_pages}};
}

}  // namespace amble::crawl
