package tan

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
)

// Path is where Hibiscus posts.
const Path = "/hibiscus-tan"

const (
	method    = "hibiscus.getTan"
	minSecret = 16
	maxBody   = 256 << 10
	maxText   = 8 << 10
	bodyTime  = 10 * time.Second
)

// embeddedCode is how some banks put the flicker or QR code into the text, too.
var embeddedCode = regexp.MustCompile(`(?s)CHLGUC.*CHLGTEXT\d{4}`)

// Handler takes Hibiscus's calls under one config.
type Handler struct {
	requests *Requests
	secret   [sha256.Size]byte
	trail    *audit.Trail
	// welcomes counts a request without the secret against its sender's limit.
	welcomes func(*http.Request) bool
}

// NewHandler serves until ctx ends.
func NewHandler(ctx context.Context, requests *Requests, secret string, trail *audit.Trail, welcomes func(*http.Request) bool) (*Handler, error) {
	if len(secret) < minSecret {
		return nil, fmt.Errorf("the secret has fewer than %d characters, so it could be guessed; make one with: openssl rand -hex 16", minSecret)
	}
	requests.servedUntil(ctx)
	return &Handler{requests, sha256.Sum256([]byte(secret)), trail, welcomes}, nil
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	_, password, _ := r.BasicAuth()
	if given := sha256.Sum256([]byte(password)); subtle.ConstantTimeCompare(given[:], h.secret[:]) != 1 {
		if !h.welcomes(r) {
			w.Header().Set("Retry-After", "60")
			http.Error(w, "Too many requests with a wrong secret came from this address.", http.StatusTooManyRequests)
			return
		}
		h.record("wrong_secret", "")
		w.Header().Set("WWW-Authenticate", `Basic realm="hibiscus-tan"`)
		http.Error(w, "Give any user name, and the secret of tan_handler as the password.", http.StatusUnauthorized)
		return
	}
	auth.Vouch(r.Context())
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "The secret is right. Hibiscus posts "+method+" here.", http.StatusMethodNotAllowed)
		return
	}
	request, err := read(w, r)
	if err == nil && !h.requests.add(&request) {
		err = fmt.Errorf("%d TAN requests are waiting already, or the server is stopping", maxWaiting)
	}
	if err != nil {
		h.record("invalid", "")
		fault(w, err.Error())
		return
	}
	h.record("required", "")
	ended := h.requests.await(r.Context(), request)
	h.record(ended.outcome, ended.owner)
	// After an app approval, answered or not, Hibiscus must ask the bank whether it has paid.
	if ended.outcome == "answered" || request.Kind == Decoupled {
		respond(w, "<params><param><value><string>%s</string></value></param></params>", ended.tan)
	} else {
		fault(w, "no TAN was entered: "+ended.outcome)
	}
}

func (h *Handler) record(outcome, owner string) {
	h.trail.Write(audit.Record{Event: "tan", Outcome: outcome, Owner: owner})
}

// read takes the call's text, account, kind and payload. Its errors go to Hibiscus's log, and quote nothing.
func read(w http.ResponseWriter, r *http.Request) (Request, error) {
	connection := http.NewResponseController(w)
	_ = connection.SetReadDeadline(time.Now().Add(bodyTime)) // not every writer has one
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		return Request{}, fmt.Errorf("the call is over %d KiB, or did not arrive within %s", maxBody>>10, bodyTime)
	}
	_ = connection.SetReadDeadline(time.Time{})
	var call struct {
		Method string `xml:"methodName"`
		Values []struct {
			Bare  string  `xml:",chardata"`
			Typed *string `xml:"string"`
		} `xml:"params>param>value"`
	}
	if xml.Unmarshal(body, &call) != nil || strings.TrimSpace(call.Method) != method || len(call.Values) == 0 {
		return Request{}, errors.New("not an XML-RPC call of " + method + " with a text; enter that name in Hibiscus's TAN handler")
	}
	var values [4]string
	for i, value := range call.Values[:min(len(values), len(call.Values))] {
		if values[i] = value.Bare; value.Typed != nil {
			values[i] = *value.Typed
		}
	}
	request := Request{Text: strings.TrimSpace(embeddedCode.ReplaceAllString(values[0], "")), Kind: Kind(values[2]), Image: image(values[3])}
	if len(request.Text) > maxText {
		return Request{}, fmt.Errorf("the text is over %d KiB", maxText>>10)
	}
	return request, nil
}

// image goes by the bytes and not by the type that they claim, so no SVG or HTML gets through.
func image(dataURI string) string {
	_, encoded, _ := strings.Cut(dataURI, ";base64,")
	data, err := base64.StdEncoding.DecodeString(encoded)
	kind := http.DetectContentType(data)
	if err != nil || !slices.Contains([]string{"image/png", "image/jpeg", "image/gif"}, kind) {
		return ""
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)
}

func fault(w http.ResponseWriter, text string) {
	respond(w, "<fault><value><struct><member><name>faultCode</name><value><int>0</int></value></member>"+
		"<member><name>faultString</name><value><string>%s</string></value></member></struct></value></fault>", text)
}

func respond(w http.ResponseWriter, format, text string) {
	w.Header().Set("Content-Type", "text/xml; charset=utf-8")
	fmt.Fprintf(w, xml.Header+"<methodResponse>"+format+"</methodResponse>", html.EscapeString(text))
}
