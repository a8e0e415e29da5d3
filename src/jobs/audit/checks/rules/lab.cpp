#include <algorithm>

#include "jobs/audit/checks/site/site.hpp"

namespace amble::audit {
namespace {

std::string_view speed_is_unknown(const Site& site) {
    if (const std::string_view why = nothing_was_measured(site); !why.empty()) {
        return why;
    }
    const bool has_any = std::ranges::any_of(site.model().measurements(), [](const auto& each) {
        return each.second.speed.has_value();
    });
    return has_any ? "" : "no page of the sample could be measured";
}

/// Makes a `Rule::on_site` of a function that judges one page's figures.
template <void (*Judge)(const Site&, const LabSpeed&, Notes&)>
void on_each_measured(const Site& site, SiteNotes& notes) {
    for (const auto& [id, measurement] : site.model().measurements()) {
        if (measurement.speed) {
            Judge(site, *measurement.speed, notes.at(id));
        }
    }
}

std::string conditions_of(const Site& site) {
    const std::string& conditions = site.audit_context().lab_conditions;
    return conditions.empty() ? "" : fmt::format(" The lab figure is for {}.", conditions);
}

void judge_shift(const Site& /*site*/, const LabSpeed& speed, Notes& notes) {
    const double most = static_cast<double>(notes.limit(Limit::layout_shift_max)) / 1000;
    if (speed.cls > most) {
        const ElementNote moved = speed.shifted.empty() ? ElementNote() : speed.shifted.front();
        notes.add_for(moved.selector,
                      "In the lab, the layout shifts by {:.3f}, over {}. What moved most is {}.{}",
                      speed.cls, most, name_element(moved), how_many_more(speed.shifted.size()));
    }
}

constexpr Rule layout_shift{
    .id = "layout-shift",
    .severity = Severity::warning,
    .title = "The page jumps as it loads",
    .when = "A measured page has too much cumulative layout shift (CLS).",
    .why =
        "Readers lose their place and tap the wrong thing. It is one of Google's Core Web Vitals.",
    .fix = "Keep room for what comes late, such as images, banners and embeds, above what moved.",
    .source = source::web_vitals,
    .is_one_per_url = true,
    .subject = Subject::speed,
    .unless = speed_is_unknown,
    .on_site = on_each_measured<judge_shift>,
};

void judge_paint(const Site& site, const LabSpeed& speed, Notes& notes) {
    if (const Duration most(notes.limit(Limit::lcp_max)); speed.lcp > most) {
        notes.add_for(speed.lcp_element.selector,
                      "The largest element, {}, is painted after {}, over {}.{}",
                      name_element(speed.lcp_element), format_duration(*speed.lcp),
                      format_duration(most), conditions_of(site));
    }
}

constexpr Rule lcp_slow{
    .id = "lcp-slow",
    .severity = Severity::warning,
    .title = "The main content is painted late",
    .when =
        "On the simulated phone and network, a measured page's largest contentful paint (LCP) "
        "comes too late.",
    .why =
        "Visitors wait before they see what they came for. It is one of Google's Core Web Vitals.",
    .fix =
        "Make that element small and early: name it in the HTML, and let no script or style hold "
        "it up.",
    .source = source::web_vitals,
    .weight = great_harm,
    .is_one_per_url = true,
    .subject = Subject::speed,
    .unless = [](const Site& site) -> std::string_view {
        const bool has_any = std::ranges::any_of(site.model().measurements(), [](const auto& each) {
            return each.second.speed && each.second.speed->lcp;
        });
        const std::string_view why = speed_is_unknown(site);
        return has_any || !why.empty() ? why : "no page's largest paint could be timed";
    },
    .on_site = on_each_measured<judge_paint>,
};

void judge_blocking(const Site& site, const LabSpeed& speed, Notes& notes) {
    if (const Duration most(notes.limit(Limit::blocking_time_max)); speed.blocking_time > most) {
        const std::string& script = speed.blocking_script;
        notes.add_for(script, "Long tasks block the page for {}, over {}{}.{}",
                      format_duration(speed.blocking_time), format_duration(most),
                      script.empty() ? "" : ", most of it by a script of " + shortened(script, 300),
                      conditions_of(site));
    }
}

constexpr Rule main_thread_blocked{
    .id = "main-thread-blocked",
    .severity = Severity::warning,
    .title = "Scripts keep the page from responding",
    .when = "On the simulated phone, a measured page has too much total blocking time (TBT).",
    .why = "Taps and keys do nothing while a long task runs.",
    .fix = "Remove the script, load it later, or split its work into short tasks.",
    .source = source::blocking_time,
    .is_one_per_url = true,
    .subject = Subject::speed,
    .unless = speed_is_unknown,
    .on_site = on_each_measured<judge_blocking>,
};

void judge_blockers(const Site& /*site*/, const LabSpeed& speed, Notes& notes) {
    constexpr std::size_t most_named = 4;
    std::vector<LabSpeed::Blocker> blockers = speed.render_blockers;
    std::ranges::stable_sort(blockers, std::greater(), &LabSpeed::Blocker::size);
    std::vector<std::string> names;
    Bytes size;
    for (const LabSpeed::Blocker& each : blockers) {
        size += each.size;
        if (names.size() < most_named) {
            names.push_back(
                fmt::format("{} ({})", shortened(each.url, 140), format_bytes(each.size)));
        }
    }
    if (!blockers.empty()) {
        notes.add_for(split_once(blockers.front().url, '?').first,
                      "The first paint waits for {} of {}: {}{}.", counted(blockers.size(), "file"),
                      format_bytes(size), fmt::join(names, ", "),
                      blockers.size() > most_named ? " and smaller ones" : "");
    }
}

constexpr Rule render_blocking{
    .id = "render-blocking",
    .title = "Scripts and styles hold the first paint",
    .when =
        "A measured page has scripts or style sheets that must load before anything is painted.",
    .why = "The screen stays blank until the last of them has come.",
    .fix = "Add defer to scripts. Keep blocking styles small, and load the rest later.",
    .weight = slight_harm,
    .fold = Fold::always,
    .is_one_per_url = true,
    .subject = Subject::speed,
    .unless = speed_is_unknown,
    .on_site = on_each_measured<judge_blockers>,
};

void judge_images(const Site& /*site*/, const LabSpeed& speed, Notes& notes) {
    // An icon wastes too little to be worth a second file.
    constexpr std::uint64_t least_waste = 10'000;
    for (const LabSpeed::Image& image : speed.images) {
        const std::uint64_t natural = std::uint64_t{image.natural_width} * image.natural_height;
        const std::uint64_t shown = std::uint64_t{image.shown_width} * image.shown_height;
        if (shown > 0 && (natural - 1) / shown >= notes.limit(Limit::image_pixels_max) &&
            natural > shown + least_waste) {
            notes.add_for(
                image.url,
                "The image {} has {} × {} pixels, and a phone shows it with {} × {}. It is at {}.",
                shortened(image.url, 300), image.natural_width, image.natural_height,
                image.shown_width, image.shown_height, image.selector);
        }
    }
    if (speed.lcp_is_lazy) {
        notes.add_for("lazy", "The largest image in view, {}, loads lazily.",
                      name_element(speed.lcp_element));
    }
}

constexpr Rule image_oversized{
    .id = "image-oversized",
    .title = "Image is larger than shown, or loads too late",
    .when =
        "On a measured page, an image has far more pixels than a phone shows it with, or the "
        "largest one in view has loading=lazy.",
    .why = "The page takes longer to show than it need.",
    .fix = "Offer smaller files with srcset, and load lazily only what is out of view.",
    .fold = Fold::when_common,
    .subject = Subject::speed,
    .unless = speed_is_unknown,
    .on_site = on_each_measured<judge_images>,
};

}  // namespace

Family lab_rules() {
    return {"Speed in the lab",
            {&layout_shift, &lcp_slow, &main_thread_blocked, &render_blocking, &image_oversized}};
}

}  // namespace amble::audit
