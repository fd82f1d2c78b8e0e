package simulator

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"
	"net/http"
	"net/netip"
	"net/url"
)

const (
	tanRegistry = "TANHandlerRegistry"
	tanMethod   = "hibiscus.getTan"
)

func onLoopback(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return false
	}
	ip, err := netip.ParseAddr(parsed.Hostname())
	return parsed.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

// askHandler returns the handler's TAN, or nothing. It waits for ever.
func (d *dialog) askHandler(t *turn) (tan string) {
	kind := d.tanType(t)
	d.log(info(callback, fmt.Sprintf("sending TAN message (decoupled: %t)", kind == TANDecoupled)),
		info(callback, "sending TAN message, type "+string(kind)))
	d.chatter(tanRegistry, "searching for according pin/tan config", "loading TAN handler for /srv/hibiscus/passports/1.pt", "retrieving TAN from handler")
	if d.tan.URL == "" {
		return ""
	}
	d.log(info("XmlRpcTANHandler", "starting XML-RPC call to "+d.tan.URL+", method: "+tanMethod))
	if d.tan.User != "" {
		d.chatter("XmlRpcTANHandler", "http basic auth enabled")
	}
	text, payload := challenge(kind, t)
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		tan, err = d.post(cmp.Or(d.tan.Text, text), d.account.ID, string(kind), cmp.Or(d.tan.Payload, payload))
	}()
	if d.await(done); err != nil {
		const class, server = "org.apache.xmlrpc.XmlRpcException: ", "de.willuhn.jameica.hbci.payment."
		d.log(failure("NamedConcurrentQueue", "consumer "+server+"handler."+tanRegistry+" produced an error ("+class+class+err.Error()+
			") while consuming message "+server+"messaging.TANMessage@1"),
			info("NamedConcurrentQueue", "error while processing message\n"+class+err.Error()+stackTrace))
	}
	return tan
}

// post calls the handler as Hibiscus does: with bare strings, trusting any certificate.
func (d *dialog) post(args ...string) (tan string, err error) {
	body := encoder{body: []byte(`<?xml version="1.0" encoding="UTF-8"?><methodCall><methodName>` + tanMethod + "</methodName><params>")}
	for _, arg := range args {
		body.raw("<param><value>")
		body.text(arg)
		body.raw("</value></param>")
	}
	body.raw("</params></methodCall>")
	request, err := http.NewRequestWithContext(d.ctx, http.MethodPost, d.tan.URL, bytes.NewReader(body.body))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Content-Type": {xmlType}, "User-Agent": {"Apache XML RPC 3.1.3 (Sun HTTP Transport)"},
		"Cache-Control": {"no-cache"}, "Pragma": {"no-cache"}, "Accept": {"text/html, image/gif, image/jpeg, */*; q=0.2"}}
	if d.tan.User != "" {
		request.SetBasicAuth(d.tan.User, d.tan.Password)
	}
	transport := d.s.options.TANTransport
	if transport == nil {
		transport = &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true, DisableCompression: true}
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "", fmt.Errorf("Failed to read server's response: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", errors.New("Failed to create input stream: Server returned HTTP response code: " + response.Status)
	}
	return readTAN(response.Body)
}

func readTAN(body io.Reader) (string, error) {
	var response struct {
		XMLName xml.Name  `xml:"methodResponse"`
		Value   xmlValue  `xml:"params>param>value"`
		Fault   *xmlValue `xml:"fault>value"`
	}
	if err := xml.NewDecoder(body).Decode(&response); err != nil {
		return "", fmt.Errorf("Failed to parse server's response: %w", err)
	}
	if response.Fault != nil {
		fault, _ := response.Fault.decode()
		members, _ := fault.(map[string]any)
		return "", errors.New(asText(members["faultString"]))
	}
	value, err := response.Value.decode()
	tan, isString := value.(string)
	return tan, cmp.Or(err, refuseIf(!isString, "java.lang.ClassCastException"))
}

// challenge is what the bank says for an order. It never names the order's id.
func challenge(kind TANType, t *turn) (text, payload string) {
	what := "Überweisung an"
	if t.other != nil {
		what = t.other.kind.question
	}
	text = "\n\nBitte " + what + " " + t.payee + " freigeben"
	switch kind {
	case TANDecoupled:
		return "pushTAN 2.0\nFreigabe" + text, ""
	case TANChip:
		return "chipTAN optisch\nTAN" + text, "1784011041875F051234567890041203000044302C303015"
	case TANPhoto:
		return "photoTAN\nTAN" + text, mosaic(t.Name, color.RGBA{0xD0, 0, 0, 0xFF}, color.RGBA{0, 0xA0, 0, 0xFF}, color.RGBA{0, 0, 0xD0, 0xFF})
	case TANQR:
		return "chipTAN QR\nTAN" + text, mosaic(t.Name, color.Black)
	}
	return "smsTAN\nTAN" + text, ""
}

// mosaic is a data URI of a picture that looks like a code and holds nothing.
func mosaic(seed string, inks ...color.Color) string {
	const cells, size = 25, 8
	picture := image.NewPaletted(image.Rect(0, 0, cells*size, cells*size), append(color.Palette{color.White}, inks...))
	for cell := range cells * cells {
		ink := crc32.ChecksumIEEE(fmt.Append(nil, seed, cell*cell)) >> 8 % uint32(len(picture.Palette))
		for dot := range size * size {
			picture.SetColorIndex(cell%cells*size+dot%size, cell/cells*size+dot/size, uint8(ink))
		}
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes everything
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}
