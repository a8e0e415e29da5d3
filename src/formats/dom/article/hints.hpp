#pragma once

#include "formats/dom/node.hpp"

// What an element's tag, role, class and id say about its purpose.
namespace amble::dom::article {

/// Above 0 if its class and id suggest the article, below 0 if they suggest something beside it.
int name_weight(Node element);
/// Whether its class or id is one that sites give to menus, sidebars, comments and the like.
bool is_named_as_furniture(Node element);
/// Whether its tag or ARIA attributes say so.
bool is_declared_furniture(Node element);
bool is_named_as_byline(Node element);
bool is_named_as_sharing(Node element);

bool is_list(Node node);

}  // namespace amble::dom::article
