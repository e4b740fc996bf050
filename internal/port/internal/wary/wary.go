// Package wary holds the rules for clients that send a secret with each request.
package wary

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// ParseURL takes the base of a service's routes, which must be https except on
// loopback. It never quotes the address, which may hold a secret by mistake.
func ParseURL(address string) (*url.URL, error) {
	u, err := url.Parse(address)
	switch {
	case err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http"):
		return nil, errors.New("the URL must look like https://host/path")
	case u.Scheme == "http" && !isLoopback(u.Hostname()):
		return nil, fmt.Errorf("the URL must use https, because %s is not a loopback address", u.Hostname())
	case u.User != nil || strings.ContainsAny(address, "?#"):
		return nil, errors.New("the URL must have no user, query or fragment")
	}
	return u, nil
}

// isLoopback knows the names that RFC 6761 reserves for it.
func isLoopback(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return strings.HasSuffix("."+host, ".localhost") || addr.IsLoopback()
}

// FitsHeader reports whether s is printable ASCII without spaces, and so arrives unchanged in a header.
func FitsHeader(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r <= ' ' || r > '~' })
}

// NoRedirect is for [http.Client.CheckRedirect]. A redirect would repeat the request, and carry its secret elsewhere.
func NoRedirect(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
