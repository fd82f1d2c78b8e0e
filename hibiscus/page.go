package hibiscus

import (
	"bytes"
	"regexp"
	"slices"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/charmap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Page is what Hibiscus's status page shows.
type Page struct {
	// Running is true during a sync.
	Running bool
	// Now is Hibiscus's clock at this reply, to the second, or zero if it told none. A
	// proxy may put its own in. Its zone, and that of NextSync, is Berlin until
	// [Client.Started] has found another.
	Now time.Time
	// NextSync is the minute of the scheduler's next sync, and zero if the page shows
	// none, as during a sync. Others may start one earlier.
	NextSync time.Time
	// SchedulerStopped is true if the page says so. During a sync it never does.
	SchedulerStopped bool
	// ListsJobs is true if the page tells what the next sync will do, even if that is nothing.
	ListsJobs bool
	// Payees has the IBAN of each transfer that the next sync will send. Direct
	// debits and standing orders are none.
	Payees []sepa.IBAN
	// AtBank has those of Payees whose transfer the bank is to schedule.
	AtBank []sepa.IBAN
	// Batches has the total of each batch that the next sync will send.
	Batches []sepa.Amount
	// Log is the ring of the latest log rows, the newest first.
	Log []LogRow
}

// Today is the day by which Hibiscus finds an order due, or zero without Now.
func (p *Page) Today() Date {
	if p.Now.IsZero() {
		return 0
	}
	return dateOnClock(p.Now)
}

// LogRow is a row of the system log. Its message can hold bank data and secrets.
type LogRow struct {
	Level   string // INFO, WARN, ERROR, FATAL, DEBUG or TRACE
	Time    string // dd.MM.yyyy HH:mm:ss by Hibiscus's clock
	Source  string
	Message string
}

var (
	logLevels = []string{"INFO", "WARN", "ERROR", "FATAL", "DEBUG", "TRACE"}
	// Purpose and name may hold an IBAN too, but only the payee's has no digit after it.
	jobPayee = regexp.MustCompile(`\(([A-Za-z]{2}\d\d[A-Za-z\d ]{11,40})\)(\D*?)</b>`)
	// What follows the IBAN of a direct debit, or of a standing order.
	jobOther   = regexp.MustCompile(`^(?: einziehen|, )`)
	jobAtBank  = regexp.MustCompile(`\d\d \w{3} per \d\d\.\d\d\.\d{4} (?:an|transfer to) [^<]*$`)
	jobBatch   = regexp.MustCompile(`\) ([^()<]+) \w{3} (?:als SEPA-Sammel\S+ absenden|process as SEPA Collective Credit Transfer)\s*</b>`)
	jobHeading = regexp.MustCompile(`<h2>(?:Anstehende|Keine anstehenden) `)
	logHeading = []byte("<h2>System-Log</h2>")
	// "Synchronisierung läuft...", however a proxy may have spelled the umlaut.
	syncRunning = regexp.MustCompile(`Synchronisierung\s+l\S{1,8}uft\.\.\.`)
	nextSync    = regexp.MustCompile(`chste Synchronisierung: (\d\d\.\d\d\.\d{4} \d\d:\d\d)`)
	// "NIE" is a scheduler whose excluded hours leave it none.
	schedulerStopped = regexp.MustCompile(`Scheduler-Service gestoppt|chste Synchronisierung: NIE`)
)

// parsePage cuts the page at the last of each heading before it parses the
// parts: job names stand first and are not escaped, so they could forge a
// heading, or open a comment that hides the rest.
func parsePage(body []byte, now time.Time, zone *time.Location) (*Page, error) {
	body, _ = charmap.ISO8859_1.NewDecoder().Bytes(body) // no header says so; every byte has a meaning
	logStart := bytes.LastIndex(body, logHeading)
	if logStart < 0 {
		return nil, nonsense("a status page without the system log")
	}
	// The banner below the log is not escaped either, so the last heading may be its work.
	if _, between, _ := bytes.Cut(body[:logStart], logHeading); bytes.Contains(between, bannerStart) {
		return nil, nonsense("a status page with two system logs")
	}
	statusStart := max(0, bytes.LastIndex(body[:logStart], []byte("<h2>Status</h2>")))
	status := body[statusStart:logStart]
	page := &Page{Now: now, Running: syncRunning.Match(status), SchedulerStopped: schedulerStopped.Match(status)}
	if match := nextSync.FindSubmatch(status); match != nil {
		page.NextSync, _ = time.ParseInLocation(germanMinute, string(match[1]), zone)
	}

	page.readJobs(body[:statusStart])
	var err error
	if page.Log, err = parseLog(legalXML(body[logStart:])); err != nil {
		return nil, err
	}
	return page, nil
}

func (p *Page) readJobs(list []byte) {
	p.ListsJobs = jobHeading.Match(list)
	jobStart := 0
	for _, at := range jobPayee.FindAllSubmatchIndex(list, -1) {
		if iban, err := sepa.ParseIBAN(string(list[at[2]:at[3]])); err == nil && !jobOther.Match(list[at[4]:at[5]]) {
			p.Payees = append(p.Payees, iban)
			if jobAtBank.Match(list[jobStart:at[0]]) {
				p.AtBank = append(p.AtBank, iban)
			}
		}
		jobStart = at[1]
	}
	for _, match := range jobBatch.FindAllSubmatch(list, -1) {
		total := fields{row: row{"betrag": string(match[1])}}
		p.Batches = append(p.Batches, total.amount("betrag"))
	}
}

// parseLog reads the first table. A row that it cannot read fails the page,
// since that row might be the error.
func parseLog(markup []byte) ([]LogRow, error) {
	var (
		log   []LogRow
		level string
		cells []string
		text  []byte
	)
	tokens := html.NewTokenizer(bytes.NewReader(markup))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken {
			text = append(text, tokens.Text()...)
			continue
		}
		name, _ := tokens.TagName()
		tag, opens := string(name), kind == html.StartTagToken
		if len(cells) > 0 && (tag == "tr" || tag == "table") { // HTML lets a row end without </tr>
			if len(cells) != 3 || !slices.Contains(logLevels, level) {
				return nil, nonsense("a status page with an unreadable log row")
			}
			log = append(log, LogRow{Level: level, Time: cells[0], Source: cells[1], Message: cells[2]})
			cells = cells[:0]
		}
		switch {
		case tag == "tr":
			level = classOf(tokens)
		case tag == "td" && opens:
			text = text[:0]
		case tag == "td":
			cells = append(cells, string(bytes.TrimSpace(text)))
		case tag == "table" && !opens:
			return log, nil
		}
	}
	return nil, nonsense("a status page that is cut short")
}

func classOf(tag *html.Tokenizer) string {
	for more := true; more; {
		var key, value []byte
		if key, value, more = tag.TagAttr(); string(key) == "class" {
			return string(value)
		}
	}
	return ""
}
