package owner

import (
	"context"
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
)

const (
	downloadPath = "bookings/"
	// maxLinks is how many of one client's links work at a time.
	maxLinks = 100
	// maxDownloadTime holds a million bookings at a real Hibiscus's speed.
	maxDownloadTime = 10 * time.Minute
)

var (
	linkGone   = refusal{http.StatusNotFound, phrase("download.gone"), phrase("download.gone_why")}
	noBookings = refusal{http.StatusBadGateway, phrase("download.failed"), phrase("download.failed_why")}
)

// Downloads has the questions behind the links to files, so that a link is short
// and says nothing. It outlives a reload, and no restart. The zero value is ready to use.
type Downloads struct {
	mu sync.Mutex
	// links has each client's, the oldest first.
	links   map[string][]download
	running inflight.Limiter
}

type download struct {
	url  string
	file ledger.File
}

func (d *Downloads) add(link download) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.links == nil {
		d.links = map[string][]download{}
	}
	own := d.links[link.file.Client()]
	d.links[link.file.Client()] = append(slices.Delete(own, 0, max(0, len(own)+1-maxLinks)), link)
}

func (d *Downloads) find(url string) (ledger.File, bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, own := range d.links {
		if i := slices.IndexFunc(own, func(link download) bool { return link.url == url }); i >= 0 {
			return own[i].file, true
		}
	}
	return ledger.File{}, false
}

// OfferDownloads adds the page that sends bookings as a file, and gives the maker of its links.
func (p *Pages) OfferDownloads(downloads *Downloads, from *hibiscus.Client) (link func(ledger.File) string) {
	p.more = append(p.more, page{path: downloadPath, get: func(v *visit) { downloads.send(v, from) }})
	return func(file ledger.File) string {
		url := p.URL.String() + "/" + downloadPath + rand.Text()
		downloads.add(download{url, file})
		return url
	}
}

func (d *Downloads) send(v *visit, from *hibiscus.Client) {
	file, known := d.find(v.URL.String() + "/" + v.path)
	if !known {
		v.refuse(linkGone)
		return
	}
	if v.r.Method == http.MethodHead {
		v.nameFile(file)
		return
	}
	ctx, cancel := context.WithTimeout(v.r.Context(), maxDownloadTime)
	defer cancel()
	_ = http.NewResponseController(v.w).SetWriteDeadline(time.Now().Add(maxDownloadTime)) // not every writer has one

	begun, err := d.write(ctx, v, file, from)
	record := audit.Record{Event: "download", Outcome: "ok", Client: file.Client(), Owner: v.Owner}
	if err != nil {
		record.Outcome = "failed"
	}
	v.Trail.Write(record)
	switch {
	case err != nil && begun:
		panic(http.ErrAbortHandler) // the browser must not keep a part of the file for the whole
	case err != nil:
		v.refuse(noBookings)
	}
}

// write sends nothing before it has the first row, so that an early failure can get a page.
func (d *Downloads) write(ctx context.Context, v *visit, file ledger.File, from *hibiscus.Client) (begun bool, err error) {
	release, err := d.running.Acquire(ctx)
	if err != nil {
		return false, err
	}
	defer release()
	sheet := sync.OnceValue(func() *spreadsheet {
		begun = true
		v.nameFile(file)
		return newSpreadsheet(v.w, v.Lang)
	})
	for row, err := range file.Rows(ctx, from, hibiscus.DateOf(time.Now())) {
		if err == nil {
			err = sheet().add(row)
		}
		if err != nil {
			return begun, err
		}
	}
	return true, sheet().Flush()
}

func (v *visit) nameFile(file ledger.File) {
	from, to := file.Period()
	parts := slices.DeleteFunc([]string{v.T("download.name"), from.String(), to.String()}, func(part string) bool { return part == "" })
	v.w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+strings.Join(parts, "_")+`.csv"`)
}
