#include "support/nginx.hpp"

#include <fmt/core.h>

namespace amble::test {
namespace {

Path write_config(const TempDir& folder, const Path& chain, const Path& key,
                  std::string_view directives) {
    constexpr std::string_view config = R"(
        daemon off;
        master_process off;
        user root root;
        pid {0}/pid;
        events {{}}
        http {{
            access_log off;
            client_body_temp_path {0};
            fastcgi_temp_path {0};
            proxy_temp_path {0};
            scgi_temp_path {0};
            uwsgi_temp_path {0};
            server {{
                listen 127.0.0.1:{1} ssl http2;
                listen 127.0.0.1:{2} ssl;
                ssl_certificate {3};
                ssl_certificate_key {4};
                root {0}/site;
                {5}
            }}
        }})";
    return folder.write("nginx.conf",
                        fmt::format(config, folder.path().string(), Nginx::http2_port,
                                    Nginx::http1_port, chain.string(), key.string(), directives));
}

}  // namespace

Nginx::Nginx(std::string_view directives, const Path& chain, const Path& key)
    : process_({"/usr/sbin/nginx", "-e", "stderr", "-c",
                write_config(folder_, chain.empty() ? certificate_.pem() : chain,
                             key.empty() ? certificate_.key() : key, directives)}) {
    wait_until([this] {
        if (process_.err().contains("[emerg]")) {
            throw std::runtime_error(process_.err());
        }
        return is_listening(http2_port) && is_listening(http1_port);
    });
}

void Nginx::add_file(const Path& name, std::string_view contents) const {
    folder_.write("site" / name, contents);
}

std::string Nginx::url(std::string_view path, int port) {
    return fmt::format("https://127.0.0.1:{}{}", port, path);
}

}  // namespace amble::test
