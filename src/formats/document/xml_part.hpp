#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "formats/document/zip.hpp"

namespace amble::document {

/// A start tag. Names are without their prefixes, which a file is free to choose.
class XmlTag {
public:
    XmlTag(const char* name, const char** attributes);

    std::string_view name() const { return name_; }
    /// Empty if it is absent.
    std::string_view attribute(std::string_view name) const;
    /// The attribute as a number, at most `most`.
    std::optional<int> number(std::string_view name, int most) const;

private:
    std::string_view name_;
    const char** attributes_;
};

class XmlHandler {
public:
    virtual ~XmlHandler() = default;

    /// Returning false skips the element's contents and its end.
    virtual bool start(const XmlTag& tag) = 0;
    virtual void end(std::string_view /*name*/) {}
    virtual void text(std::string_view /*piece*/) {}
};

/// Streams one XML file of `zip` to `handler`. False if there is no such file. Throws `Unreadable`.
bool read_xml_part(Zip& zip, std::string_view name, XmlHandler& handler);

/// The text of the first element of each of these names in a part that lists properties. Damage to
/// that part costs only the properties.
std::map<std::string_view, std::string> read_properties(
    Zip& zip, std::string_view part, std::initializer_list<std::string_view> names);

}  // namespace amble::document
