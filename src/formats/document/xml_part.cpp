#include "formats/document/xml_part.hpp"

#include <expat.h>
#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <exception>

#include "base/handle.hpp"
#include "base/quantity.hpp"

namespace amble::document {
namespace {

std::string_view local_name(std::string_view name) {
    return name.substr(name.rfind(':') + 1);
}

/// expat passes no context to its allocator. A thread runs one parser at a time.
thread_local std::size_t held_by_expat = 0;

void* counted_realloc(void* old, std::size_t size) {
    const std::size_t others = held_by_expat - malloc_usable_size(old);
    void* block = others + size > xml_memory.count ? nullptr : std::realloc(old, size + 1);
    if (block != nullptr) {
        held_by_expat = others + malloc_usable_size(block);
    }
    return block;
}

constexpr XML_Memory_Handling_Suite counted_memory{
    .malloc_fcn = [](std::size_t size) { return counted_realloc(nullptr, size); },
    .realloc_fcn = counted_realloc,
    .free_fcn =
        [](void* block) {
            held_by_expat -= malloc_usable_size(block);
            std::free(block);
        }};

class PartParser {
public:
    explicit PartParser(XmlHandler& handler)
        : parser_(XML_ParserCreate_MM(nullptr, &counted_memory, nullptr)), handler_(handler) {
        XML_SetUserData(parser_.get(), this);
        XML_SetElementHandler(parser_.get(), callback<&PartParser::on_start>,
                              callback<&PartParser::on_end>);
        XML_SetCharacterDataHandler(parser_.get(), callback<&PartParser::on_text>);
        // Neither format has a use for entities, which can multiply a file's size.
        XML_SetEntityDeclHandler(parser_.get(), [](void* self, auto...) {
            static_cast<PartParser*>(self)->stop(std::make_exception_ptr(damaged()));
        });
        XML_SetAttlistDeclHandler(parser_.get(), [](void* self, auto...) {
            static_cast<PartParser*>(self)->stop(std::make_exception_ptr(damaged()));
        });
    }

    /// An empty piece ends the file.
    void feed(std::string_view piece) {
        if (XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()),
                      piece.empty() ? 1 : 0) == XML_STATUS_OK) {
            return;
        }
        if (thrown_) {
            std::rethrow_exception(thrown_);
        }
        if (XML_GetErrorCode(parser_.get()) == XML_ERROR_NO_MEMORY) {
            throw too_large("its XML needs more than " + format_bytes(xml_memory) + " to parse");
        }
        throw damaged();
    }

private:
    /// Keeps exceptions from unwinding through expat's frames.
    template <auto Method, class... Arguments>
    static void callback(void* context, Arguments... arguments) {
        auto& self = *static_cast<PartParser*>(context);
        try {
            if (!self.thrown_) {
                (self.*Method)(arguments...);
            }
        } catch (...) {
            self.stop(std::current_exception());
        }
    }

    void stop(std::exception_ptr reason) {
        thrown_ = std::move(reason);
        XML_StopParser(parser_.get(), XML_FALSE);
    }

    void on_start(const char* name, const char** attributes) {
        if (skipped_depth_ > 0 || !handler_.start({name, attributes})) {
            ++skipped_depth_;
        }
    }
    void on_end(const char* name) {
        if (skipped_depth_ > 0) {
            --skipped_depth_;
        } else {
            handler_.end(local_name(name));
        }
    }
    void on_text(const char* text, int size) {
        if (skipped_depth_ == 0) {
            handler_.text({text, static_cast<std::size_t>(size)});
        }
    }

    Handle<XML_ParserStruct, XML_ParserFree> parser_;
    XmlHandler& handler_;
    std::size_t skipped_depth_ = 0;
    std::exception_ptr thrown_;
};

struct PropertyReader : XmlHandler {
    bool start(const XmlTag& tag) override {
        const auto found = values.find(tag.name());
        current = found != values.end() && found->second.empty() ? &found->second : nullptr;
        return true;
    }
    void end(std::string_view /*name*/) override { current = nullptr; }
    void text(std::string_view piece) override {
        if (current != nullptr && current->size() <= longest_property) {
            *current += piece;
        }
    }

    std::map<std::string_view, std::string> values;
    std::string* current = nullptr;
};

}  // namespace

XmlTag::XmlTag(const char* name, const char** attributes)
    : name_(local_name(name)), attributes_(attributes) {}

std::string_view XmlTag::attribute(std::string_view name) const {
    for (const char** pair = attributes_; *pair != nullptr; pair += 2) {
        if (local_name(pair[0]) == name) {
            return pair[1];
        }
    }
    return {};
}

std::optional<int> XmlTag::number(std::string_view name, int most) const {
    const std::optional<std::uint64_t> value = parse_unsigned(attribute(name));
    if (!value) {
        return std::nullopt;
    }
    return static_cast<int>(std::min(*value, static_cast<std::uint64_t>(most)));
}

bool read_xml_part(Zip& zip, std::string_view name, XmlHandler& handler) {
    PartParser parser(handler);
    if (!zip.unpack(name, [&](std::string_view piece) { parser.feed(piece); })) {
        return false;
    }
    parser.feed({});
    return true;
}

std::map<std::string_view, std::string> read_properties(
    Zip& zip, std::string_view part, std::initializer_list<std::string_view> names) {
    PropertyReader reader;
    for (const std::string_view name : names) {
        reader.values[name];
    }
    try {
        read_xml_part(zip, part, reader);
    } catch (const Unreadable&) {
        return {};
    }
    return std::move(reader.values);
}

}  // namespace amble::document
