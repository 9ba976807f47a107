#!/bin/sh
# bin/faultline of the tarball. The libcurl in it cannot know where this system keeps its
# certificates, so it is told. The tarball's own list is the last resort.
root=$(dirname "$(dirname "$(readlink -f "$0")")")

for file in /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/certs/ca-certificates.crt \
    /etc/ssl/ca-bundle.pem "$root/share/faultline/cacert.pem"; do
    [ -r "$file" ] && break
done
export SSL_CERT_FILE="${SSL_CERT_FILE:-$file}"
exec "$root/libexec/faultline" "$@"
