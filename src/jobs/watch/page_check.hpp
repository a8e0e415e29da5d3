#pragma once

#include "jobs/watch/page_round.hpp"

namespace amble::watch {

/// The note on a request that holds its page's `Origin`.
constexpr std::string_view origin_note = "origin";

/// Fetches a watched page, wherever on its site it redirects.
class PageCheck final : public PageTask {
public:
    PageCheck(PageRound& round, PageRecorder recorder, const Url& url);

    void annotate(warc::Notes& notes) const override;
    bool wants_rendering() const override { return context_.renders; }
    void rendered(RenderResult result) override { rendering_ = std::move(result); }
    void examine(const Reply& reply) override;
    void answered(Reply& reply) override;
    void refused(const Refusal& refusal) override;

private:
    void redirected(Request& hop) override;
    /// Why the browser gave no page, or empty.
    std::string_view rendering_fault() const;
    /// Why the reply is not the page, whatever it holds, or empty.
    std::string fault_in(const Reply& reply) const;

    PageRound& round_;
    VisitContext& context_;
    PageRecorder recorder_;
    std::optional<RenderResult> rendering_;
};

}  // namespace amble::watch
