#include "cluster/worker/faults/fleet.hpp"

namespace amble::test {
namespace {

class Refusals : public Fleet {
protected:
    Refusals() {
        job = web.flags();
        lease = 1min;
        postgres.sql("CREATE ROLE guest LOGIN PASSWORD 'hunter2'");
    }

    /// What a worker says as it ends with `status`.
    std::string refusal(int status, const Arguments& more = {}) {
        const Finished finished = finish(start(more), status);
        EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("hunter")));
        if (status == 2) {
            EXPECT_FALSE(std::filesystem::exists(machines.back().files.workspace()));
        }
        return finished.err;
    }

    Web web{Web::hosts(2, 2), 1};
};

TEST_F(Refusals, ADatabaseThatCannotBeUsedIsExplainedBeforeAnythingIsSent) {
    database = "postgresql://guest:hunter2@host@127.0.0.1/postgres";
    EXPECT_THAT(refusal(2), HasSubstr(".pgpass"));
    database = "postgresql://guest:hunter2@127.0.0.1:1/postgres";
    EXPECT_THAT(refusal(3), HasSubstr("Connection refused"));
    database = postgres.url("postgres", "guest:hunter3");
    EXPECT_THAT(refusal(3), HasSubstr("password authentication failed"));
    database = postgres.url("postgres", "guest:hunter2");
    EXPECT_THAT(refusal(3), HasSubstr("CREATE and TEMPORARY"));

    postgres.sql(
        "CREATE SCHEMA amble; CREATE TABLE amble.version AS SELECT 999::bigint AS version");
    database = postgres.url();
    EXPECT_THAT(refusal(3), HasSubstr("newer amble"));
    EXPECT_THAT(web.server(0).hits(), testing::IsEmpty());
}

TEST_F(Refusals, AWorkerWithAnotherPolicyIsRefused) {
    web.hold();
    Machine& first = start();
    wait_for("count(*) = 1 FROM amble.live_workers");
    gap = 5s;
    EXPECT_THAT(refusal(2), HasSubstr("--delay is 0.1s there, and 5s here"));
    gap = 100ms;
    EXPECT_THAT(refusal(2, {"--name", "Other"}), HasSubstr("--name"));
    EXPECT_THAT(refusal(2, {"--max-pages", "1"}), HasSubstr("--max-pages"));

    web.release();
    finish(first);
    expect_all_kept(web);
}

TEST_F(Refusals, ThePasswordIsInNoLogFileOrRowEvenAfterAnOutage) {
    postgres.sql("GRANT CREATE ON DATABASE postgres TO guest");
    database = postgres.url("postgres", "guest:hunter2");
    web.hold();
    Machine& worker = start();
    wait_for("count(holder) > 0 FROM amble.sites");
    postgres.stop();
    wait_until([&] { return worker.process->err().contains("guest@127.0.0.1"); });
    postgres.start();
    web.release();
    const Finished finished = finish(worker);

    expect_all_kept(web);
    EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("hunter2")));
    EXPECT_EQ(worker.files.shell("grep -r hunter2 .").status, 1);
    EXPECT_THAT(postgres.sql("SELECT w, j FROM amble.workers w, amble.job j"),
                Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace amble::test
