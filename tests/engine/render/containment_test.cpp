// What a page or a browser cannot do: reach the network, hold up the audit, or outlive amble.

#include <arpa/inet.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "engine/render/rig.hpp"
#include "support/browser/browser.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace amble::render {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;

/// A loopback socket that only notices whether anything came to it.
class Listener {
public:
    explicit Listener(int type) : socket_(::socket(AF_INET, type | SOCK_CLOEXEC, 0)) {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        EXPECT_EQ(::bind(socket_.get(), generic, size), 0);
        ::getsockname(socket_.get(), generic, &size);
        ::listen(socket_.get(), 100);
        place_ = fmt::format("127.0.0.1:{}", ntohs(address.sin_port));
    }

    const std::string& place() const { return place_; }
    bool was_reached() const {
        pollfd waiting{.fd = socket_.get(), .events = POLLIN};
        return ::poll(&waiting, 1, 0) > 0;
    }

private:
    Descriptor socket_;
    std::string place_;
};

/// Tries every route to the network that interception misses. A loopback page is a secure context.
std::string escaping_script(const Listener& tcp, const Listener& udp) {
    return fmt::format("const tcp = '{}', udp = '{}';", tcp.place(), udp.place()) + R"(
        new WebSocket(`ws://${tcp}/socket`);
        new WebTransport(`https://${udp}/transport`).ready.catch(() => {});
        const peer = new RTCPeerConnection({iceServers: [{urls: `stun:${udp}`},
            {urls: `turn:${tcp}?transport=tcp`, username: 'u', credential: 'c'}]});
        peer.createDataChannel('c');
        peer.setLocalDescription();
        const add = (name, properties) =>
            document.body.appendChild(Object.assign(document.createElement(name), properties));
        for (const rel of ['preconnect', 'dns-prefetch']) add('link', {rel, href: `http://${tcp}`});
        const urls = [`http://${tcp}/next`];
        add('script', {type: 'speculationrules',
                       text: JSON.stringify({prefetch: [{urls}], prerender: [{urls}]})});)";
}

TEST(Containment, TheListenersDoHearAnOrdinaryBrowser) {
    const Listener tcp(SOCK_STREAM);
    const Listener udp(SOCK_DGRAM);
    const test::TempDir dir;
    test::Browser browser;
    browser.open(
        dir.write("page.html", "<body><script>" + escaping_script(tcp, udp) + "</script>"));
    EXPECT_NO_THROW(test::wait_until([&] { return tcp.was_reached() && udp.was_reached(); }));
}

TEST(Containment, NothingReachesTheNetworkAndNoVisitIsCounted) {
    const Listener tcp(SOCK_STREAM);
    const Listener udp(SOCK_DGRAM);
    Rig rig;
    rig.serve("/worker.js", "text/javascript",
              "new WebSocket(`ws://${location.host}/from-worker`); postMessage(1)");
    rig.serve("/shared.js", "text/javascript", "fetch('/unclaimed')");
    Document document = page_of(R"(<link rel=icon href=/icon.png><link rel=prefetch href=/later>
        <link rel=manifest href=/manifest.json><video src=/film.mp4></video>
        <img src=http://other.test/pixel.gif><iframe src=http://other.test/advert></iframe>
        <iframe name=f></iframe><form id=post method=post action=/post target=f></form>
        <iframe name=g></iframe><form id=get action=/get target=g></form>
        <a id=save download href=/file.zip></a><a id=tab target=_blank href=/tab></a>
        <a id=pinger href=#here ping=/ping></a><script>)" +
                                    escaping_script(tcp, udp) + R"(
        navigator.sendBeacon('/beacon', 'x');
        new EventSource('/events');
        new Worker('/worker.js');
        new SharedWorker('/shared.js');
        navigator.serviceWorker.register('/service.js');
        open('/popup');
        onload = () => {
            post.submit(); get.submit(); save.click(); tab.click(); pinger.click();
            setTimeout(() => document.body.append('[' + 'done]'), 1500);
        };</script>)",
                                "http://" + tcp.place());
    document.headers = {{"Content-Security-Policy-Report-Only", "img-src 'none'; report-uri /csp"},
                        {"Link", "<http://" + tcp.place() + ">; rel=preconnect"}};
    const Rendering page = rig.render(document);

    EXPECT_THAT(page.html, HasSubstr("[done]"));
    EXPECT_THAT(rig.asked_paths(), UnorderedElementsAre("/worker.js", "/shared.js"));
    for (const auto& [path, fate] :
         std::map<std::string, RequestOutcome>{{"/post", RequestOutcome::form},
                                               {"/get", RequestOutcome::form},
                                               {"/beacon", RequestOutcome::tracking},
                                               {"/csp", RequestOutcome::tracking},
                                               {"/pixel.gif", RequestOutcome::foreign},
                                               {"/advert", RequestOutcome::foreign},
                                               {"/film.mp4", RequestOutcome::unnecessary},
                                               {"/events", RequestOutcome::unnecessary},
                                               {"/socket", RequestOutcome::unnecessary},
                                               {"/transport", RequestOutcome::unnecessary}}) {
        EXPECT_EQ(fate_of(page, path), fate) << path;
    }
    EXPECT_FALSE(page.navigation);
    rig.renderer.reset();
    EXPECT_FALSE(tcp.was_reached());
    EXPECT_FALSE(udp.was_reached());
}

Options one_tab(Duration timeout = 60s) {
    Options options = test_options();
    options.tabs = 1;
    options.timeout = timeout;
    return options;
}

void expect_working(Rig& rig) {
    EXPECT_THAT(rig.render("<script>document.write(6 * 7)</script>").html, HasSubstr("42"));
}

TEST(Containment, AnEndlessScriptCostsItsPageAndItsProcess) {
    Rig rig(one_tab(8s));
    std::vector<pid_t> first_processes;
    rig.route("/begun.js", [&](const auto&, const auto& reply) {
        first_processes = started_processes("--type=renderer");
        reply->answer({.body = "for (;;) console.error('again');"});
    });
    const Rendering page = rig.render("<script src=/begun.js></script>");
    EXPECT_EQ(page.ending, Ending::hung);
    EXPECT_FALSE(page.has_html());
    expect_working(rig);
    rig.run_until([&] {
        return std::ranges::find_first_of(first_processes, started_processes()) ==
               first_processes.end();
    });
}

TEST(Containment, AwkwardPagesStillRender) {
    Rig rig(one_tab());
    const Rendering dialogs =
        rig.render(R"(<script>document.title = confirm('?') + ' ' + prompt('?');
        print(); for (;;) alert('again')</script><h1>After</h1>)");
    EXPECT_THAT(dialogs.html, AllOf(HasSubstr("false null"), HasSubstr("<h1>After")));
    EXPECT_THAT(messages_of(dialogs), IsEmpty());

    Document sandboxed = page_of("<h1 style='width: 5000px'>No scripts</h1>");
    sandboxed.headers = {{"Content-Security-Policy", "sandbox"}};
    const Rendering still = rig.render(sandboxed);
    EXPECT_EQ(still.ending, Ending::settled);
    EXPECT_TRUE(still.overflow);

    const Rendering ticking = rig.render(R"(<p id=p></p><script>
        setInterval(() => fetch('/poll?' + Date.now()).then(() => p.textContent = Date.now()), 50);
        onpagehide = () => { for (;;); };</script>)");
    EXPECT_EQ(ticking.ending, Ending::settled);
    expect_working(rig);
}

TEST(Containment, TheGateStopsTheClockButPollingAndSlowAnswersDoNot) {
    Options options = test_options();
    options.timeout = 8s;
    Rig rig(options);
    std::shared_ptr<Reply> at_gate;
    std::shared_ptr<Reply> slow;
    rig.route("/queued.js", [&](const auto&, const auto& reply) { at_gate = reply; });
    rig.route("/slow", [&](const auto&, const auto& reply) {
        reply->start();
        slow = reply;
    });
    std::vector<std::shared_ptr<Reply>> polls;
    rig.route("/poll", [&](const auto&, const auto& reply) {
        // There is always one at the gate, as under a Crawl-delay.
        if (!polls.empty()) {
            polls.back()->answer({});
        }
        polls.push_back(reply);
    });

    const auto queued = rig.start(page_of("<script src=/queued.js></script>"));
    rig.run_until([&] { return at_gate != nullptr; });
    const auto waiting = rig.start(page_of("<h1>So far</h1><img src=/slow>"));
    const auto polling = rig.start(
        page_of("<script>let n = 0; setInterval(() => fetch('/poll?n=' + n++), 100)</script>"));
    rig.run_until([&] { return waiting->has_value() && polling->has_value(); });
    EXPECT_EQ(polling->value()->ending, Ending::timed_out);
    EXPECT_EQ(waiting->value()->ending, Ending::timed_out);
    EXPECT_THAT(waiting->value()->html, HasSubstr("So far"));
    EXPECT_EQ(fate_of(*waiting->value(), "/slow"), RequestOutcome::unfinished);
    EXPECT_FALSE(slow->is_wanted());
    slow->answer({});

    ASSERT_TRUE(at_gate->is_wanted());
    at_gate->answer({.body = "document.write(6 * 7)"});
    rig.run_until([&] { return queued->has_value(); });
    EXPECT_EQ(queued->value()->ending, Ending::settled);
    EXPECT_THAT(queued->value()->html, HasSubstr("42"));
}

TEST(Containment, ACrashCostsOnePageAtMost) {
    Rig rig(one_tab());
    std::string_view victims;
    int crashes = 0;
    std::shared_ptr<Reply> held;
    rig.route("/crash", [&](const auto&, const auto& reply) {
        if (crashes-- <= 0) {
            reply->answer({});
            return;
        }
        held = reply;
        for (const pid_t pid : started_processes(victims)) {
            ::kill(pid, SIGKILL);
        }
    });
    const auto ending_after = [&](std::string_view processes, int times) {
        victims = processes;
        crashes = times;
        return rig.render("<img src=/crash>").ending;
    };
    EXPECT_EQ(ending_after("--type=renderer", 1), Ending::crashed);
    EXPECT_EQ(ending_after("--remote-debugging-pipe", 1), Ending::settled);
    EXPECT_EQ(ending_after("--remote-debugging-pipe", 2), Ending::crashed);
    expect_working(rig);
}

TEST(Containment, ABrowserThatWillNotStartIsAnError) {
    const test::TempDir dir;
    const Path program =
        dir.write("browser", "#!/bin/sh\necho '[1:FATAL:a.cc] no luck' >&2\necho x >&2\n");
    permissions(program, std::filesystem::perms::owner_all);
    Rig rig({.browser = program});
    const auto outcome = rig.start(page_of(""));
    rig.run_until([&] { return outcome->has_value(); });
    EXPECT_THAT(outcome->value().error().message(),
                AllOf(HasSubstr("did not start: no luck"), HasSubstr("--no-render")));
    EXPECT_EQ(rig.renderer->pending(), 0);
}

/// Stands in for amble in a terminal: it survives a Ctrl-C, then starts an endless page.
[[noreturn]] void act_as_amble(const Path& marker) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::setpgid(0, 0);
    std::signal(SIGINT, [](int) {});
    Rig rig;
    expect_working(rig);
    const auto before = started_processes("--remote-debugging-pipe");
    ::kill(0, SIGINT);
    rig.route("/spin.js", [&](const auto&, const auto& reply) {
        reply->answer({.body = "fetch('/spinning'); for (;;);"});
    });
    rig.route("/spinning", [&](const auto&, const auto&) {
        const bool survived = std::ranges::min(before) ==
                              std::ranges::min(started_processes("--remote-debugging-pipe"));
        replace_file(marker, survived ? "same browser" : "another browser");
    });
    rig.render("<script src=/spin.js></script>");
    ::_exit(1);
}

TEST(Containment, NoProcessOutlivesAmble) {
    const test::TempDir dir;
    const Path marker = dir.path() / "marker";
    const pid_t child = ::fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
        act_as_amble(marker);
    }
    test::wait_until([&] { return exists(marker); });
    EXPECT_EQ(read_file(marker).value(), "same browser");
    EXPECT_THAT(started_processes("--type=renderer"), Not(IsEmpty()));
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    test::wait_until([] { return started_processes().empty(); });

    Rig rig;
    expect_working(rig);
    rig.renderer.reset();
    test::wait_until([] { return started_processes().empty(); });
}

}  // namespace
}  // namespace amble::render
