#include "formats/html/encoding.hpp"

#include <array>

#include "base/hash.hpp"
#include "base/text.hpp"

namespace amble::html {
namespace {

constexpr auto encodings = std::to_array<Encoding>({
    {"UTF-8", "utf-8 utf8 unicode-1-1-utf-8 unicode11utf8 unicode20utf8 x-unicode20utf8"},
    {"windows-1252",
     "windows-1252 iso-8859-1 ansi_x3.4-1968 ascii cp1252 cp819 csisolatin1 ibm819 iso-ir-100 "
     "iso8859-1 iso88591 iso_8859-1 iso_8859-1:1987 l1 latin1 us-ascii x-cp1252"},
    {"IBM866", "866 cp866 csibm866 ibm866"},
    {"ISO-8859-2",
     "iso-8859-2 iso8859-2 iso88592 csisolatin2 iso-ir-101 iso_8859-2 iso_8859-2:1987 l2 latin2"},
    {"ISO-8859-3",
     "iso-8859-3 iso8859-3 iso88593 csisolatin3 iso-ir-109 iso_8859-3 iso_8859-3:1988 l3 latin3"},
    {"ISO-8859-4",
     "iso-8859-4 iso8859-4 iso88594 csisolatin4 iso-ir-110 iso_8859-4 iso_8859-4:1988 l4 latin4"},
    {"ISO-8859-5",
     "iso-8859-5 iso8859-5 iso88595 csisolatincyrillic cyrillic iso-ir-144 iso_8859-5 "
     "iso_8859-5:1988"},
    {"ISO-8859-6",
     "iso-8859-6 iso8859-6 iso88596 arabic asmo-708 csiso88596e csiso88596i csisolatinarabic "
     "ecma-114 iso-8859-6-e iso-8859-6-i iso-ir-127 iso_8859-6 iso_8859-6:1987"},
    {"ISO-8859-7",
     "iso-8859-7 iso8859-7 iso88597 csisolatingreek ecma-118 elot_928 greek greek8 iso-ir-126 "
     "iso_8859-7 iso_8859-7:1987 sun_eu_greek"},
    {"ISO-8859-8",
     "iso-8859-8 iso8859-8 iso88598 csiso88598e csisolatinhebrew hebrew iso-8859-8-e iso-ir-138 "
     "iso_8859-8 iso_8859-8:1988 visual"},
    {"ISO-8859-8-I", "csiso88598i iso-8859-8-i logical", "ISO-8859-8"},
    {"ISO-8859-10", "iso-8859-10 iso8859-10 iso885910 csisolatin6 iso-ir-157 l6 latin6"},
    {"ISO-8859-13", "iso-8859-13 iso8859-13 iso885913"},
    {"ISO-8859-14", "iso-8859-14 iso8859-14 iso885914"},
    {"ISO-8859-15", "iso-8859-15 iso8859-15 iso885915 csisolatin9 iso_8859-15 l9"},
    {"ISO-8859-16", "iso-8859-16"},
    {"KOI8-R", "cskoi8r koi koi8 koi8-r koi8_r"},
    {"KOI8-U", "koi8-ru koi8-u"},
    {"macintosh", "csmacintosh mac macintosh x-mac-roman"},
    {"windows-874", "dos-874 iso-8859-11 iso8859-11 iso885911 tis-620 windows-874"},
    {"windows-1250", "cp1250 windows-1250 x-cp1250"},
    {"windows-1251", "cp1251 windows-1251 x-cp1251"},
    {"windows-1253", "cp1253 windows-1253 x-cp1253"},
    {"windows-1254",
     "cp1254 windows-1254 x-cp1254 csisolatin5 iso-8859-9 iso-ir-148 iso8859-9 iso88599 iso_8859-9 "
     "iso_8859-9:1989 l5 latin5"},
    {"windows-1255", "cp1255 windows-1255 x-cp1255"},
    {"windows-1256", "cp1256 windows-1256 x-cp1256"},
    {"windows-1257", "cp1257 windows-1257 x-cp1257"},
    {"windows-1258", "cp1258 windows-1258 x-cp1258"},
    {"x-mac-cyrillic", "x-mac-cyrillic x-mac-ukrainian"},
    {"GBK", "chinese csgb2312 csiso58gb231280 gb2312 gb_2312 gb_2312-80 gbk iso-ir-58 x-gbk",
     "gb18030"},
    {"gb18030", "gb18030"},
    {"Big5", "big5 big5-hkscs cn-big5 csbig5 x-x-big5", "Big5-HKSCS"},
    {"EUC-JP", "cseucpkdfmtjapanese euc-jp x-euc-jp"},
    {"ISO-2022-JP", "csiso2022jp iso-2022-jp"},
    {"Shift_JIS", "csshiftjis ms932 ms_kanji shift-jis shift_jis sjis windows-31j x-sjis"},
    {"EUC-KR",
     "cseuckr csksc56011987 euc-kr iso-ir-149 korean ks_c_5601-1987 ks_c_5601-1989 ksc5601 "
     "ksc_5601 windows-949",
     "windows-949"},
    {"replacement", "csiso2022kr hz-gb-2312 iso-2022-cn iso-2022-cn-ext iso-2022-kr replacement"},
    {"UTF-16BE", "unicodefffe utf-16be"},
    {"UTF-16LE", "csunicode iso-10646-ucs-2 ucs-2 unicode unicodefeff utf-16 utf-16le"},
    {"x-user-defined", "x-user-defined"},
});

StringMap<const Encoding*> index_labels() {
    StringMap<const Encoding*> index;
    for (const Encoding& encoding : encodings) {
        for (const std::string_view label : split(encoding.labels, " ")) {
            index.emplace(label, &encoding);
        }
    }
    return index;
}

}  // namespace

std::span<const Encoding> all_encodings() {
    return encodings;
}

const Encoding& utf8() {
    return encodings[0];
}

const Encoding& windows_1252() {
    return encodings[1];
}

const Encoding* encoding_labelled(std::string_view label) {
    static const StringMap<const Encoding*> index = index_labels();
    const auto found = index.find(lowercase(trim(label)));
    return found != index.end() ? found->second : nullptr;
}

}  // namespace amble::html
