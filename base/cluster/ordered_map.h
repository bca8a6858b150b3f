// The one way in which games and searches run in parallel: a function is mapped over requests, and
// the answers come back in order. So neither the executor nor its size changes a result.

#pragma once

#include <any>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include "base/cluster/team.h"

namespace flipstone::cluster {

/// What ranks tell each other. It travels as CBOR.
using Message = nlohmann::json;

/// What an executor must know of a task, whatever its types.
struct TaskTraits {
  /// The threads that one request takes.
  int threads = 1;
  /// Whether it also takes a process, or much memory.
  bool is_heavy = false;
  /// Whether the requests may stop once some answers are in, so that none should be sent far ahead.
  bool may_end_early = false;
  /// What another rank needs to make the same task. If unset, it stays in this process.
  std::function<Message()> describe{};
};

template <class Request, class Answer>
struct Task : TaskTraits {
  /// It may keep players from one request to the next, but its answer depends on the request alone.
  using Handler = std::function<Answer(const Request&)>;

  /// Each thread or fiber gets a handler of its own.
  std::function<Handler()> make_handler{};
  /// For other ranks. A request travels as a Message.
  std::function<std::string(const Answer&)> encode{};
  std::function<Answer(std::string_view)> decode{};
};

struct AnyTask : Task<std::any, std::any> {
  std::function<Message(const std::any&)> write_request{};
  std::function<std::any(const Message&)> read_request{};
};

template <class Request, class Answer>
AnyTask any_task(const Task<Request, Answer>& task) {
  AnyTask any;
  static_cast<TaskTraits&>(any) = task;
  any.make_handler = [make = task.make_handler] {
    return [handler = make()](const std::any& request) -> std::any {
      return handler(std::any_cast<const Request&>(request));
    };
  };
  any.encode = [encode = task.encode](const std::any& answer) {
    return encode(std::any_cast<const Answer&>(answer));
  };
  any.decode = [decode = task.decode](std::string_view bytes) -> std::any { return decode(bytes); };
  any.write_request = [](const std::any& request) -> Message {
    return std::any_cast<const Request&>(request);
  };
  any.read_request = [](const Message& message) -> std::any { return message.get<Request>(); };
  return any;
}

/// Runs maps on the threads of the caller's TBB arena. Others add ranks, or use fibers.
class Executor {
 public:
  /// Gives the next request, or an empty one at the end.
  using Source = std::function<std::any()>;
  using Sink = std::function<void(std::any)>;
  /// Does the rest of a map's work. Dropping it gives the map up.
  using Pending = std::function<void(const Sink&)>;

  /// In bytes.
  struct Traffic {
    uint64_t sent = 0;
    uint64_t received = 0;
  };

  virtual ~Executor() = default;
  /// The source and the sink are each called by one thread at a time, in the caller's io::Scope.
  virtual Pending start(AnyTask task, Source next);
  /// For a Team that works beside these maps.
  virtual Team::Watcher team_watcher() { return {}; }
  /// For maps that are too short to be worth sending to other ranks.
  virtual Executor& at_home();
  virtual int processes() const { return 1; }
  /// With other ranks, since the last call.
  virtual std::optional<Traffic> take_traffic() { return std::nullopt; }
};

Executor& threads();

/// Other ranks, if there are any, begin at once, and this process joins in at run().
template <class Request, class Answer>
class OrderedMap {
 public:
  OrderedMap(Executor& executor, const Task<Request, Answer>& task,
             const std::function<std::optional<Request>()>& next)
      : pending_(executor.start(any_task(task), [next] {
          std::optional<Request> request = next();
          return request ? std::any(std::move(*request)) : std::any();
        })) {}

  /// Over the indices from `first` to below `end`.
  OrderedMap(Executor& executor, const Task<Request, Answer>& task, size_t first, size_t end)
      : OrderedMap(executor, task,
                   [=]() mutable { return first < end ? std::optional(first++) : std::nullopt; }) {}

  void run(const std::function<void(Answer)>& take) const {
    pending_([&](std::any answer) { take(std::any_cast<Answer>(std::move(answer))); });
  }

 private:
  Executor::Pending pending_;
};

/// Runs `work` in a TBB arena of that many threads; 0 is io::usable_cores().
void with_threads(int count, const std::function<void()>& work);

/// Runs it on so few of the caller's threads that each finds cores free for `threads` of its own.
void with_room_for(int threads, const std::function<void()>& work);

/// Of the caller's arena.
int thread_count();

}  // namespace flipstone::cluster
