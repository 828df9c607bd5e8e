#include <nss.h>
#include <openssl/crypto.h>

namespace {

// A static program cannot load the host's modules, which are made for another glibc. So it reads neither
// nsswitch.conf nor openssl.cnf, which name them, and looks names up with what is built in.
[[gnu::constructor]] void load_no_modules() {
  __nss_configure_lookup("hosts", "files dns");
  __nss_configure_lookup("passwd", "files");
  OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}

}  // namespace
