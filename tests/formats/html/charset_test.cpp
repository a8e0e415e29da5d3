#include "formats/html/charset.hpp"

#include <gtest/gtest.h>
#include <unicode/ucnv.h>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "formats/html/convert.hpp"
#include "formats/html/media_type.hpp"

namespace amble::html {
namespace {

using namespace std::string_view_literals;

std::string charset_of(std::string_view bytes, std::string_view content_type = "text/html") {
    return decode_document(bytes, content_type).charset;
}

std::string decoded(std::string_view bytes, std::string_view label) {
    return to_utf8(bytes, *encoding_labelled(label));
}

std::string encoded(std::string_view text, const char* charset) {
    std::string bytes(text.size() * 2, '\0');
    UErrorCode status = U_ZERO_ERROR;
    const int size = ucnv_convert(charset, "UTF-8", bytes.data(), static_cast<int>(bytes.size()),
                                  text.data(), static_cast<int>(text.size()), &status);
    return bytes.substr(0, static_cast<std::size_t>(size));
}

TEST(Charset, TakesTheFirstSourceThatAnswers) {
    const std::string xml = "<?xml version='1.0' encoding='koi8-r'?>";
    const std::string both = xml + "<meta charset=gbk>";
    EXPECT_EQ(charset_of("\xef\xbb\xbf" + both, "text/html; charset=big5"), "UTF-8");
    EXPECT_EQ(charset_of(both, "text/html; charset=big5"), "Big5");
    EXPECT_EQ(charset_of(both, "text/html; charset=nonsense"), "GBK");
    EXPECT_EQ(charset_of(both, "application/xhtml+xml"), "KOI8-R");
    EXPECT_EQ(charset_of(xml + "é"), "KOI8-R");
    EXPECT_EQ(charset_of("é"), "UTF-8");
    EXPECT_EQ(charset_of("plain"), "windows-1252");
    EXPECT_EQ(charset_of(""), "windows-1252");
}

TEST(Charset, ReadsOnlyARealDeclaration) {
    EXPECT_EQ(charset_of("<script charset=utf-8></script><meta charset=latin2>"), "ISO-8859-2");
    EXPECT_EQ(charset_of("<!--<meta charset=gbk>--><meta name=a content='charset=gbk'>"),
              "windows-1252");
    EXPECT_EQ(
        charset_of("<meta content=\"a; charsets; CHARSET = 'sjis'\" http-equiv=content-type>"),
        "Shift_JIS");
    EXPECT_EQ(charset_of("<script>'<meta charset=gbk>'</script><meta charset=big5>"), "Big5");
    EXPECT_EQ(charset_of("<meta charset=utf-16>"), "UTF-8");
    EXPECT_EQ(charset_of("<meta charset=x-user-defined>"), "windows-1252");
}

TEST(Charset, HonoursALateMetaOnlyInTheHead) {
    const std::string filler(5000, 'x');
    EXPECT_EQ(charset_of("<style>" + filler + "</style><meta charset=gbk>"), "GBK");
    EXPECT_EQ(charset_of("<p>" + filler + "<meta charset=gbk>"), "windows-1252");
    EXPECT_EQ(charset_of("<p><meta charset=gbk>"), "GBK");
}

TEST(Charset, ReadsUtf16) {
    EXPECT_EQ(decode_document("\xff\xfe<\0\xe9\0"sv, "text/html; charset=utf-8").text, "<é");
    EXPECT_EQ(decode_document("\xfe\xff\0<\xd8\x3d\xde\x00\0"sv, "").text, "<😀\ufffd");
    EXPECT_EQ(decode_document("<\0?\0x\0"sv, "").text, "<?x");
}

TEST(Charset, DamagedUtf8IsStillUtf8) {
    EXPECT_EQ(decode_document("é \xe6\x97", "").text, "é \ufffd");
    EXPECT_EQ(decode_document("é \xe6", "").text, "é \ufffd");
    EXPECT_EQ(decode_document("caf\xc3", "").text, "caf\ufffd");
    EXPECT_EQ(charset_of("Съешь же ещё этих мягких \xff французских булок"), "UTF-8");
}

TEST(Charset, GuessesFromTheText) {
    const std::string russian =
        "Робот читает правила сайта и ждёт своей очереди перед каждым запросом.";
    const std::string japanese = "このページは文字コードを宣言していないので、内容から推測します。";
    const std::string chinese = "这个网页没有声明字符编码，所以我们只能根据它的内容来进行判断。";
    const std::string korean =
        "이 페이지는 문자 인코딩을 선언하지 않으므로 내용을 보고 추측해야 합니다.";
    const std::vector<std::pair<std::string, const char*>> samples{
        {russian, "windows-1251"},
        {russian, "KOI8-R"},
        {japanese, "Shift_JIS"},
        {japanese, "EUC-JP"},
        {japanese, "ISO-2022-JP"},
        {chinese, "GBK"},
        {korean, "EUC-KR"},
        {"Strona nie podaje kodowania, więc trzeba je odgadnąć z treści, choć może być różnie.",
         "ISO-8859-2"},
        {"Crème", "windows-1252"},
        {"café", "windows-1252"},
        {"Crème brûlée", "windows-1252"},
        {"Über Größe", "windows-1252"},
        {"It’s “free” – or 5 €", "windows-1252"},
        {"© 2020 Señor", "windows-1252"},
        {"naïve £5", "windows-1252"},
        {"Blåbærsyltetøy på brød", "windows-1252"},
        {"Informações", "windows-1252"}};
    for (const auto& [text, charset] : samples) {
        const std::string page = "<html><title>" + text + "</title></html>";
        const DecodedDocument document = decode_document(encoded(page, charset), "text/html");
        EXPECT_EQ(document.text, page) << charset << " taken for " << document.charset;
    }
}

TEST(Encodings, FollowTheStandardsLabels) {
    EXPECT_EQ(encoding_labelled(" Latin1\n"), &windows_1252());
    EXPECT_EQ(encoding_labelled("iso-8859-9")->name, "windows-1254");
    EXPECT_EQ(encoding_labelled("utf-7"), nullptr);
    EXPECT_EQ(encoding_labelled("utf-8 utf8"), nullptr);
    EXPECT_EQ(encoding_labelled(""), nullptr);
}

TEST(Encodings, DecodeAsBrowsersDo) {
    EXPECT_EQ(decoded("\x80\x81\x93", "ascii"), "€\u0081“");
    EXPECT_EQ(decoded("\x80\xd6\xd0", "gb2312"), "€中");
    EXPECT_EQ(decoded("\x81\x41", "euc-kr"), "갂");
    EXPECT_EQ(decoded("\x87\x40\\\x82<\x82", "sjis"), "①\\\ufffd<\ufffd");
    EXPECT_EQ(decoded("\xaa\xff", "iso-8859-16"), "Șÿ");
    EXPECT_EQ(decoded("a\x80", "x-user-defined"), "a\uf780");
    EXPECT_EQ(decoded("<a>", "iso-2022-kr"), "\ufffd");
    EXPECT_EQ(decoded(std::string(10'000, '\xe9'), "l1").size(), 20'000);
}

TEST(Encodings, AllTurnAnyBytesIntoValidUtf8) {
    std::string bytes;
    for (int byte = 0; byte < 256; ++byte) {
        bytes += static_cast<char>(byte);
    }
    for (const Encoding& encoding : all_encodings()) {
        EXPECT_EQ(encoding_labelled(encoding.name), &encoding);
        EXPECT_TRUE(is_valid_utf8(to_utf8(bytes, encoding))) << encoding.name;
        EXPECT_TRUE(encode_query("a=é", encoding).starts_with("a=")) << encoding.name;
        if (encoding.keeps_ascii()) {
            EXPECT_EQ(to_utf8(bytes.substr(32, 95), encoding), bytes.substr(32, 95))
                << encoding.name;
        }
    }
}

TEST(Encodings, EncodeQueries) {
    EXPECT_EQ(encode_query("é中", windows_1252()), "%E9%26%2320013%3B");
    EXPECT_EQ(encode_query("中😀", *encoding_labelled("gbk")), "%D6%D0%26%23128512%3B");
    EXPECT_EQ(encode_query("Ș中", *encoding_labelled("iso-8859-16")), "%AA%26%2320013%3B");
    EXPECT_EQ(encode_query("ぃ", *encoding_labelled("iso-2022-jp")), "%1B$B$%23%1B(B");
    EXPECT_EQ(encode_query("é", *encoding_labelled("utf-16")), "é");
}

TEST(MediaType, DropsCaseAndParameters) {
    EXPECT_EQ(media_type(" Text/HTML ; charset=UTF-8"), "text/html");
    EXPECT_EQ(media_type("text/plain, text/html; a=\"b,c/d\", */*"), "text/html");
    EXPECT_EQ(media_type("text/html charset=utf-8"), "text/html");
    EXPECT_EQ(media_type("html"), "");
    EXPECT_TRUE(is_html_type("application/xhtml+xml"));
    EXPECT_FALSE(is_html_type("text/plain"));
}

TEST(MediaType, FindsTheCharset) {
    EXPECT_EQ(charset_parameter(R"(text/html;a=";charset=b";CharSet="g\bk";charset=c)"), "gbk");
    EXPECT_EQ(charset_parameter("text/html;charset=gbk, text/html"), "gbk");
    EXPECT_EQ(charset_parameter("text/plain;charset=gbk, text/html"), "");
    EXPECT_EQ(charset_parameter("text/html;a=\"\\"), "");
}

TEST(MediaType, SniffsHtml) {
    for (const std::string_view html :
         {"\n <!DOCTYPE html>"sv, "\xef\xbb\xbf<HTML\nlang=en>"sv, "<!-- a -->"sv, "<a href=b>"sv,
          "<?xml version='1.0'?>\n<html>"sv, "\xff\xfe<\0p\0>\0"sv}) {
        EXPECT_TRUE(looks_like_html(html)) << html;
    }
    for (const std::string_view other :
         {"", "%PDF-1.7 <html>", "<?xml version='1.0'?><urlset>", "<book>", "{}"}) {
        EXPECT_FALSE(looks_like_html(other)) << other;
    }
}

}  // namespace
}  // namespace amble::html
