package upstream

import (
	"crypto/tls"
	"crypto/x509"
	"net/netip"
)

// sharedSpace is not routed on the internet; VPNs such as Tailscale use it.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

// IsPrivate reports whether an address is reached without crossing the internet.
func IsPrivate(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast() || sharedSpace.Contains(ip.Unmap())
}

// Verifies reports whether a server's certificate is valid for host. Nil roots are the system's.
func Verifies(state tls.ConnectionState, host string, roots *x509.CertPool) bool {
	options := x509.VerifyOptions{DNSName: host, Roots: roots, Intermediates: x509.NewCertPool()}
	for _, certificate := range state.PeerCertificates[1:] {
		options.Intermediates.AddCert(certificate)
	}
	_, err := state.PeerCertificates[0].Verify(options)
	return err == nil
}
