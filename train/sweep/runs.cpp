#include "train/sweep/runs.h"

#include <tbb/task_arena.h>

#include <mutex>

#include "base/io/machine.h"
#include "base/io/process.h"
#include "base/io/scope.h"
#include "train/run/learner.h"
#include "train/run/pipeline.h"
#include "train/run/run_folder.h"

namespace flipstone::sweep {
namespace {

namespace fs = std::filesystem;

struct Order {
  std::string yaml;
  std::string folder;
  /// Such an order never leaves its process.
  std::shared_ptr<const train::UserModule> module{};
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, yaml, folder)

/// Throws if the folder holds a run that this job would not have made.
bool has_ended(const train::Job& job, const fs::path& folder) {
  const io::RunPaths paths{folder};
  if (!fs::exists(paths.state())) return false;
  const train::RunState state = train::load_state(paths);
  train::check_same_run(paths, state, job);
  if (state.generation == 0) return false;
  const train::Job stored = train::stored_job(paths);
  const bool is_out_of_time = job.time_limit > 0 && state.seconds >= job.time_limit;
  if (state.generation > job.generations)
    throw Error("{}: has had {} generations, and the sweep now asks for {}; give another --out",
                folder.string(), state.generation, job.generations);
  if (is_out_of_time && (stored.time_limit == 0 || stored.time_limit > job.time_limit))
    throw Error("{}: has had more time than the sweep's time_limit now gives; give another --out",
                folder.string());
  if (stored.arena.rating_pairs != job.arena.rating_pairs ||
      stored.arena.rating_every != job.arena.rating_every)
    throw Error(
        "{}: chose its best by another arena.rating_pairs or arena.rating_every; give another "
        "--out",
        folder.string());
  return state.has_ended() && state.ending.value_or(train::Ending()).newest &&
         (state.generation == job.generations || is_out_of_time);
}

/// Seed by seed, so that a machine whose speed drifts treats the variants alike.
std::vector<Order> open_orders(const Sweep& sweep, const fs::path& folder) {
  std::vector<Order> orders;
  for (const uint64_t seed : sweep.seeds) {
    for (const JobVariant& variant : sweep.variants) {
      train::Job job = variant.job;
      job.seed = seed;
      const fs::path path = folder / run_path(variant, seed);
      if (!has_ended(job, path))
        orders.push_back({train::resolved_yaml(job), fs::absolute(path).string(), job.module});
    }
  }
  return orders;
}

/// How many runs a rank has room for at once. Throws if any variant cannot run at all.
size_t room_for_runs(const Sweep& sweep) {
  const uint64_t memory = io::memory_limit() / io::local_ranks();
  double largest = 0;
  for (const JobVariant& variant : sweep.variants) {
    at_place(variant.name, [&] {
      train::check_trainable(variant.job);
      const network::Model model = train::starting_model(variant.job);
      train::check_footprint(variant.job, model, memory);
      largest = std::max(largest, train::footprint(variant.job, model));
    });
  }
  if (sweep.variants.front().job.module) return 1;  // Python has one thread to fit on.
  return static_cast<size_t>(static_cast<double>(memory) / largest);
}

/// What the runs of one process share.
struct Tally {
  io::Scope* scope = io::Scope::current();
  io::Progress progress;
  std::atomic<bool> has_failed = false;
  std::atomic<double> done = 0;
  size_t runs = 0;
};

class RunProgress final : public train::Listener {
 public:
  RunProgress(Tally& tally, const train::Job& job) : tally_(tally), job_(job) {}

  void on_generation(const train::GenerationReport& report) override {
    if (tally_.has_failed) throw Error("another run has failed");
    const double share =
        std::min(1.0, std::max(static_cast<double>(report.state.generation) / job_.generations,
                               job_.time_limit > 0 ? report.state.seconds / job_.time_limit : 0));
    const double done =
        (tally_.done += share - std::exchange(share_, share)) / static_cast<double>(tally_.runs);
    tally_.progress.show(
        done, 1, [&] { return fmt::format("training {} runs: {:.0f}%", tally_.runs, 100 * done); });
  }

 private:
  Tally& tally_;
  const train::Job& job_;
  double share_ = 0;
};

void train_one(const Order& order, int threads, Tally& tally, const MakeListener& make_listener) {
  const fs::path parent = fs::path(order.folder).parent_path();
  if (!fs::exists(parent))
    throw Error("{}: is not there; the ranks of a sweep must share its folder", parent.string());
  train::Job job = train::make_job(yaml::parse_settings(order.yaml, "sweep"), "sweep");
  job.module = order.module;
  job.names_shape = false;
  job.limits_total_time = true;
  RunProgress progress(tally, job);
  const auto listener = make_listener(order.folder);
  tbb::task_arena(threads).execute(
      [&] { train::run_training(job, order.folder, {listener.get(), &progress}); });
}

/// Every run has as many threads, so that a time limit gives each the same work. The answer is the
/// first fault, since an exception would cancel the other runs in the middle of a step.
cluster::Task<Order, std::string> run_task(int threads, size_t runs,
                                           const MakeListener& make_listener) {
  const auto tally = std::make_shared<Tally>();
  tally->runs = runs;
  auto train = [=](const Order& order) -> std::string {
    const io::Scope::Member member(tally->scope);
    try {
      if (tally->has_failed) return "";
      train_one(order, threads, *tally, make_listener);
      io::note("Trained " + fs::proximate(order.folder).string());
      return "";
    } catch (const std::exception& error) {
      if (tally->has_failed.exchange(true)) return "";
      return std::string_view(error.what()).starts_with(order.folder)
                 ? error.what()
                 : order.folder + ": " + error.what();
    }
  };
  return {{.threads = threads,
           .is_heavy = true,
           .describe =
               [=] {
                 return cluster::Message{{"kind", "sweep"}, {"threads", threads}, {"runs", runs}};
               }},
          [train] { return train; },
          [](const std::string& fault) { return fault; },
          [](std::string_view fault) { return std::string(fault); }};
}

}  // namespace

fs::path run_path(const JobVariant& variant, uint64_t seed) {
  return fs::path("runs") / variant.name / fmt::format("seed-{}", seed);
}

bool is_trained(const Sweep& sweep, const fs::path& folder) {
  return open_orders(sweep, folder).empty();
}

void train_all(const Sweep& sweep, const fs::path& folder, const MakeListener& make_listener,
               cluster::Executor& executor) {
  const std::vector<Order> orders = open_orders(sweep, folder);
  const size_t all = sweep.seeds.size() * sweep.variants.size();
  if (orders.size() < all)
    io::note(fmt::format("{} of {} runs have ended already", all - orders.size(), all));
  if (orders.empty()) return;

  const size_t threads = cluster::thread_count();
  const size_t machines = executor.processes();
  const size_t room = room_for_runs(sweep);
  const size_t at_once = std::min(threads, (all + machines - 1) / machines);
  const auto threads_each =
      static_cast<int>(std::max(threads / at_once, (threads + room - 1) / room));
  for (const Order& order : orders) io::make_folder(fs::path(order.folder).parent_path());

  std::string failure;
  cluster::OrderedMap<Order, std::string>(
      executor, run_task(threads_each, orders.size(), make_listener),
      [&, next = size_t{0}]() mutable {
        return next < orders.size() ? std::optional(orders[next++]) : std::nullopt;
      })
      .run([&](const std::string& fault) {
        if (failure.empty()) failure = fault;
      });
  if (!failure.empty()) throw Error("{}", failure);
}

cluster::AnyTask remote_run_task(const cluster::Message& description,
                                 const MakeListener& make_listener) {
  return cluster::any_task(
      run_task(description.at("threads"), description.at("runs"), make_listener));
}

}  // namespace flipstone::sweep
