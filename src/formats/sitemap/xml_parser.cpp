#include "formats/sitemap/xml_parser.hpp"

#include <expat.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace amble::sitemap {
namespace {

/// expat interns every name, so a file of made-up names would take ten times its size in memory.
/// Its allocator has no context argument, so usage is counted per thread; a parser stays on one.
constexpr Bytes most_memory = mebibytes(32);
thread_local Bytes memory_in_use;

void* reallocate(void* block, std::size_t size) {
    if (memory_in_use + Bytes{size} > most_memory) {
        return nullptr;
    }
    const Bytes before{malloc_usable_size(block)};
    void* resized = std::realloc(block, std::max<std::size_t>(size, 1));
    if (resized != nullptr) {
        memory_in_use += Bytes{malloc_usable_size(resized)};
        memory_in_use -= before;
    }
    return resized;
}

void* allocate(std::size_t size) {
    return reallocate(nullptr, size);
}

void release(void* block) {
    memory_in_use -= Bytes{malloc_usable_size(block)};
    std::free(block);
}

constexpr XML_Memory_Handling_Suite capped_memory{allocate, reallocate, release};

/// Newer expat defers parsing an unfinished tag until much more text arrives, so an error in it
/// would show late or never. Deferring saves nothing here, since the next "<" ends any tag.
void report_faults_at_once(auto* expat) {
    if constexpr (requires { XML_SetReparseDeferralEnabled(expat, XML_FALSE); }) {
        XML_SetReparseDeferralEnabled(expat, XML_FALSE);
    }
}

}  // namespace

std::string_view Attributes::operator[](std::string_view name) const {
    for (const char* const* pair = pairs_; *pair != nullptr; pair += 2) {
        if (equals_ignoring_case(pair[0], name)) {
            return pair[1];
        }
    }
    return {};
}

/// expat may call once more after it is stopped, and no exception may pass through it.
template <class Call>
void XmlParser::dispatch(void* user_data, Call call) {
    XmlParser& parser = *static_cast<XmlParser*>(user_data);
    if (parser.halt_) {
        return;
    }
    try {
        call(parser.handler_);
    } catch (...) {
        parser.exception_ = std::current_exception();
        parser.halt({});
    }
}

void XmlParser::restart() {
    halt_.reset();
    expat_.reset();
    expat_ = {XML_ParserCreate_MM("UTF-8", &capped_memory, nullptr), XML_ParserFree};
    XML_Parser expat = expat_.get();
    if (expat == nullptr) {
        throw std::bad_alloc();
    }
    report_faults_at_once(expat);
    XML_SetUserData(expat, this);
    XML_SetStartElementHandler(expat, [](void* self, const char* name, const char** attributes) {
        dispatch(self, [&](Handler& to) { to.on_start(name, Attributes(attributes)); });
    });
    XML_SetCharacterDataHandler(expat, [](void* self, const char* text, int size) {
        dispatch(self, [&](Handler& to) { to.on_text({text, static_cast<std::size_t>(size)}); });
    });
    XML_SetEndElementHandler(expat, [](void* self, const char* /*name*/) {
        dispatch(self, [](Handler& to) { to.on_end(); });
    });
}

std::optional<XmlParser::Halt> XmlParser::parse(std::string_view text) {
    XML_Parser expat = expat_.get();
    if (XML_Parse(expat, text.data(), static_cast<int>(text.size()), XML_FALSE) == XML_STATUS_OK) {
        return std::nullopt;
    }
    if (exception_) {
        std::rethrow_exception(exception_);
    }
    if (halt_) {
        return halt_;
    }
    const XML_Error error = XML_GetErrorCode(expat);
    return Halt{static_cast<std::uint64_t>(XML_GetCurrentByteIndex(expat)), XML_ErrorString(error),
                error == XML_ERROR_NO_MEMORY};
}

void XmlParser::halt(std::string_view reason) {
    halt_ = {static_cast<std::uint64_t>(XML_GetCurrentByteIndex(expat_.get())), reason};
    XML_StopParser(expat_.get(), XML_FALSE);
}

std::uint64_t XmlParser::line() const {
    return XML_GetCurrentLineNumber(expat_.get()) - 1;
}

}  // namespace amble::sitemap
