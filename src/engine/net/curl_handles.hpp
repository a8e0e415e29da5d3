#pragma once

#include <curl/curl.h>

#include <string>

#include "base/handle.hpp"

namespace amble {

using EasyHandle = Handle<CURL, curl_easy_cleanup>;
using MultiHandle = Handle<CURLM, curl_multi_cleanup>;
using StringList = Handle<curl_slist, curl_slist_free_all>;

inline void append(StringList& list, const std::string& item) {
    list.reset(curl_slist_append(list.release(), item.c_str()));
}

}  // namespace amble
