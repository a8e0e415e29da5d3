#include "jobs/job_description.hpp"

#include "formats/sitemap/reader.hpp"

namespace amble {

Prose sitemaps_point() {
    return {
        "Your sitemaps: those that robots.txt names, or else the usual addresses, such as "
        "`/sitemap.xml`. It reads up to {} MiB of each.",
        {std::to_string(sitemap::most_read.count / mebibytes(1).count)}};
}

}  // namespace amble
