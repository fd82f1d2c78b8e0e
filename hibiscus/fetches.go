package hibiscus

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"time"
)

// Fetches is what an account's protocol says of its bookings. Its times are whole
// minutes by Hibiscus's clock, in the zone of [Page.Now].
type Fetches struct {
	// Last is when bookings last arrived, and zero if the protocol shows no such time.
	Last time.Time
	// Failed is the latest failure after that, or zero. One before the bank was reached leaves no trace.
	Failed time.Time
	// Since is zero if the protocol is whole. Otherwise it is that of the oldest row
	// shown, and a zero Last says nothing of the time before.
	Since time.Time
}

// protocolRows is how many rows Hibiscus shows. Each order that is stored or deleted takes one.
const protocolRows = 200

var (
	protocolHeading = []byte("<h3>Letzte Zeilen des Ereignis-Protokolls</h3>")
	protocolRow     = regexp.MustCompile(`(?s)<tr [^<>]*class="type-(\d)">\s*<td[^<>]*><pre>([\d.: ]{16})</pre></td>\s*<td><pre>(.*?)</pre></td>\s*</tr>`)
	fetchedWords    = regexp.MustCompile(`^(?:Ums\S{1,8}tze abgerufen|Transactions have been fetched)$`)
	failedWords     = []byte("Umsatzabruf fehlgeschlagen: ") // in English too
	bannerStart     = []byte(`<div class="message">`)
)

// Fetches reads an account's page. An account that does not exist is an error.
func (c *Client) Fetches(ctx context.Context, account ID) (Fetches, error) {
	if account == 0 {
		return Fetches{}, errors.New("the fetches of an account need its id")
	}
	// A GET with nothing but the id: an action on this page can delete the account.
	r := request{name: "account_page", path: pagePath + "account.html?id=" + account.String(), maxMiB: maxPageMiB, timeout: readTimeout}
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	// The page writes its dates with the formatter of XML-RPC, so it needs a turn.
	reply, err := c.queue.do(ctx, job{key: c.keyOf(r), lane: c.lane(), run: func(turn context.Context, overdue func()) (any, error) {
		r.overdue = overdue
		body, err := c.send(turn, r)
		if err != nil {
			return nil, err
		}
		return parseFetches(body, c.zone())
	}})
	fetches, _ := reply.(Fetches)
	return fetches, err
}

// parseFetches trusts no markup: the bookings above the protocol, the names in
// its rows and the banner below it are anyone's text, and are not escaped.
func parseFetches(body []byte, zone *time.Location) (Fetches, error) {
	start := bytes.LastIndex(body, protocolHeading)
	if start < 0 || !bytes.Contains(body[start:], []byte("</html>")) {
		return Fetches{}, nonsense("an account page without its whole protocol")
	}
	if _, between, _ := bytes.Cut(body[:start], protocolHeading); bytes.Contains(between, bannerStart) || bytes.Contains(between, []byte(`class="type-`)) {
		return Fetches{}, nonsense("an account page with two protocols")
	}
	protocol, _, _ := bytes.Cut(body[start:], bannerStart)
	rows := protocolRow.FindAllSubmatch(protocol, -1)

	var fetches Fetches
	var oldest time.Time
	for _, row := range rows { // the newest first
		const success, failure = "1", "2"
		kind, words := string(row[1]), row[3]
		at, err := time.ParseInLocation(germanMinute, string(row[2]), zone)
		if err != nil || !oldest.IsZero() && at.After(oldest) {
			continue // a part of the row above
		}
		switch oldest = at; {
		case !fetches.Last.IsZero():
		case kind == success && fetchedWords.Match(words):
			fetches.Last = at
		case kind == failure && bytes.HasPrefix(words, failedWords) && fetches.Failed.IsZero():
			fetches.Failed = at
		}
	}
	if len(rows) >= protocolRows {
		fetches.Since = oldest
	}
	return fetches, nil
}
