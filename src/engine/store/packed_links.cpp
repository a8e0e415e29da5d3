#include "engine/store/packed_links.hpp"

#include <zstd.h>

#include <utility>

#include "base/decompress.hpp"
#include "base/handle.hpp"

namespace amble {
namespace {

void put_number(std::string& out, std::size_t number) {
    for (; number >= 0x80; number >>= 7) {
        out += static_cast<char>(number | 0x80);
    }
    out += static_cast<char>(number);
}

void put_text(std::string& out, std::string_view text) {
    put_number(out, text.size());
    out += text;
}

void require(bool is_sound) {
    if (!is_sound) {
        throw Failure(
            cannot_do("a page's links are damaged", "`amble fsck --repair` reads them again"));
    }
}

std::size_t take_number(std::string_view& in) {
    std::size_t number = 0;
    for (int shift = 0;; shift += 7) {
        require(!in.empty() && shift < 64);
        const auto byte = static_cast<unsigned char>(in.front());
        in.remove_prefix(1);
        number |= std::size_t{byte & 0x7fU} << shift;
        if (byte < 0x80) {
            return number;
        }
    }
}

std::string take_text(std::string_view& in) {
    const std::size_t size = take_number(in);
    require(size <= in.size());
    std::string text(in.substr(0, size));
    in.remove_prefix(size);
    return text;
}

std::string compress(std::string_view plain) {
    // A negative level skips entropy coding, which costs much time and saves little on so few
    // bytes.
    constexpr int level = -1;
    thread_local const Handle<ZSTD_CCtx, ZSTD_freeCCtx> context(ZSTD_createCCtx());
    std::string packed(ZSTD_compressBound(plain.size()), '\0');
    packed.resize(ZSTD_compressCCtx(context.get(), packed.data(), packed.size(), plain.data(),
                                    plain.size(), level));
    return packed;
}

}  // namespace

std::string pack_links(std::span<const Url> targets, std::span<const html::Link> links) {
    std::string plain;
    plain.reserve((targets.size() * 64) + (links.size() * 32));
    put_number(plain, targets.size());
    for (const Url& target : targets) {
        put_text(plain, target.href());
    }
    for (const html::Link& link : links) {
        put_number(plain, link.target);
        put_number(plain, std::to_underlying(link.kind));
        put_text(plain, link.text);
        put_text(plain, link.rel);
    }
    return compress(plain);
}

UnpackedLinks unpack_links(std::string_view packed) {
    UnpackedLinks unpacked;
    if (packed.empty()) {
        return unpacked;
    }
    const Decompressed plain = decompress(Codec::zstd, packed, Bytes::unlimited());
    require(plain.end == DecodeEnd::complete);
    std::string_view rest = plain.data;
    for (std::size_t count = take_number(rest); count > 0; --count) {
        unpacked.targets.push_back(take_text(rest));
    }
    while (!rest.empty()) {
        html::Link& link = unpacked.links.emplace_back();
        const std::size_t target = take_number(rest);
        const std::size_t kind = take_number(rest);
        require(target < unpacked.targets.size() &&
                kind <= std::to_underlying(html::LinkKind::relation));
        link.target = static_cast<std::uint32_t>(target);
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): `require` has checked it.
        link.kind = static_cast<html::LinkKind>(kind);
        link.text = take_text(rest);
        link.rel = take_text(rest);
    }
    return unpacked;
}

}  // namespace amble
