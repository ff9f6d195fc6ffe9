// A thread with the stack that Clang expects. Under `ulimit -s unlimited`, a std::thread gets a quarter of that.
#pragma once

#include <clang/Basic/Stack.h>

#include <pthread.h>

#include <future>

namespace gridlens::ir {

/// Joined when it is destroyed, so none is left when the worker forks. With no thread to be had, the job runs at once.
template <class Result>
class ClangThread {
public:
    explicit ClangThread(std::packaged_task<Result()> job) : job_(std::move(job)), result_(job_.get_future()) {
        pthread_attr_t attributes;
        pthread_attr_init(&attributes);
        pthread_attr_setstacksize(&attributes, clang::DesiredStackSize);
        is_started_ = pthread_create(&thread_, &attributes, run, this) == 0;
        pthread_attr_destroy(&attributes);
        if (!is_started_) job_();
    }
    ClangThread(const ClangThread&) = delete;
    ClangThread& operator=(const ClangThread&) = delete;
    ~ClangThread() {
        if (is_started_) pthread_join(thread_, nullptr);
    }

    /// Waits for the job, and throws what it threw.
    Result get() { return result_.get(); }

private:
    static void* run(void* self) {
        static_cast<ClangThread*>(self)->job_();
        return nullptr;
    }

    std::packaged_task<Result()> job_;
    std::future<Result> result_;
    pthread_t thread_{};
    bool is_started_ = false;
};

} // namespace gridlens::ir
