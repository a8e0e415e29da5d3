#pragma once

#include <memory>

namespace amble {

template <auto Release>
struct Releaser {
    template <class T>
    void operator()(T* handle) const {
        Release(handle);
    }
};

/// Owns a C library's handle: `Handle<sqlite3, sqlite3_close>`.
template <class T, auto Release>
using Handle = std::unique_ptr<T, Releaser<Release>>;

}  // namespace amble
