package simulator

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var recentBookings = regexp.MustCompile(`^hibiscus/konto/(\d{1,8})/umsaetze/days/(\d{1,4})$`)

// HideREST makes a proxy answer 404 for all under /webadmin/rest/.
func (s *Simulator) HideREST(hidden bool) {
	defer s.lock()()
	s.restHidden = hidden
}

func (s *Simulator) serveREST(w http.ResponseWriter, r *http.Request, resource string) {
	s.mu.Lock()
	s.stats.RESTGets++
	s.mu.Unlock()
	s.callHook(REST)
	s.answer(w, r, REST, func() reply {
		if s.restHidden {
			return errorPage(http.StatusNotFound)
		}
		value := s.resource(resource)
		body, err := json.MarshalIndent(value, "", "  ")
		if value == nil || err != nil {
			return errorPage(http.StatusInternalServerError)
		}
		return reply{status: http.StatusOK, contentType: "application/json", body: body}
	})
}

// resource is nil for a route that Hibiscus does not know.
func (s *Simulator) resource(path string) any {
	switch path {
	case "log/last":
		return s.lastRows(ringSize)
	case "system/uptime":
		return s.uptime()
	case "plugins/list":
		return s.plugins()
	case "plugins/hibiscus.server/services/scheduler/status":
		return record("started", strconv.FormatBool(!s.scheduler.since.IsZero()))
	case "hibiscus/jobs/list":
		return s.jobs()
	case "hibiscus/konto/list":
		return s.accountRecords()
	case "hibiscus/ueberweisung/list/open":
		return s.openOrders()
	}
	if count, err := strconv.Atoi(strings.TrimPrefix(path, "log/last/")); strings.HasPrefix(path, "log/last/") && err == nil && count >= 0 {
		return s.lastRows(count)
	}
	if match := recentBookings.FindStringSubmatch(path); match != nil && s.account(match[1]) != nil {
		days, _ := strconv.Atoi(match[2])
		return s.bookingRecords(match[1], s.Today().AddDate(0, 0, -days))
	}
	return nil
}

// record takes names and values in turn, and leaves out what is null in the database.
func record(pairs ...string) map[string]string {
	fields := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			fields[pair[0]] = pair[1]
		}
	}
	return fields
}

func flag(set bool, value string) string {
	if set {
		return value
	}
	return ""
}

func (s *Simulator) lastRows(count int) []map[string]string {
	rows := []map[string]string{}
	for _, row := range slices.Backward(s.log[max(0, len(s.log)-count):]) {
		rows = append(rows, map[string]string{"date": row.Time.Format(germanStamp), "level": row.Level,
			"class": row.Source, "method": "run", "text": string(appendEscaped(nil, row.Message))})
	}
	return rows
}

func (s *Simulator) plugins() (plugins []map[string]any) {
	for _, name := range []string{"hibiscus", "jameica.webadmin", "jameica.xmlrpc", "hibiscus.xmlrpc", "hibiscus.server"} {
		version, dependencies := "2.10.1", []any{}
		if name == "hibiscus" || name == "hibiscus.server" {
			version = s.version()
		}
		if strings.HasPrefix(name, "hibiscus.") {
			dependencies = append(dependencies, record("name", "hibiscus", "version", "2.8.0+"))
		}
		plugins = append(plugins, map[string]any{"name": name, "version": version, "dependencies": dependencies})
	}
	return plugins
}

func (s *Simulator) accountRecords() []map[string]string {
	rows := []map[string]string{}
	for _, a := range s.accounts {
		bankCode, number := a.national()
		row := record("id", a.ID, "bezeichnung", a.Label, "name", a.Holder, "blz", bankCode, "kontonummer", number, "iban", a.IBAN,
			"bic", a.BIC, "waehrung", a.currency(), "kundennummer", "7654321", "kommentar", a.Comment,
			"flags", cmp.Or(flag(a.Disabled && a.Offline, "3"), flag(a.Offline, "2"), flag(a.Disabled, "1")),
			"passport_class", flag(!a.Offline, "de.willuhn.jameica.hbci.passports.pintan.server.PassportImpl"))
		if !a.BalanceDate.IsZero() {
			row["saldo"], row["saldo_datum"] = javaDouble(a.Balance), a.BalanceDate.In(berlin).Format(time.DateTime)+".0"
		}
		if a.Available != nil {
			row["saldo_available"] = javaDouble(*a.Available)
		}
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, func(a, b map[string]string) int {
		return cmp.Or(cmp.Compare(a["blz"], b["blz"]), cmp.Compare(a["bezeichnung"], b["bezeichnung"]))
	})
	return rows
}

func (s *Simulator) openOrders() []map[string]string {
	rows := []map[string]string{}
	for _, o := range s.ordersWhere(func(o *Order) bool { return !o.Executed }) {
		row := record("id", o.ID, "konto_id", o.AccountID, "ausgefuehrt", "0", "betrag", javaDouble(o.Cents), "termin", o.Due.Format(time.DateOnly),
			"empfaenger_name", o.Name, "empfaenger_konto", o.IBAN, "empfaenger_bic", o.BIC, "zweck", o.Purpose,
			"endtoendid", o.EndToEndID, "pmtinfid", o.PmtInfID, "purposecode", o.PurposeCode,
			"banktermin", flag(o.AtBank, "1"), "instantpayment", flag(o.Instant, "1"))
		for name, raw := range s.odd[rowKey{FindOrders, o.ID}] {
			if _, same := row[name]; same {
				delete(row, name)
				maps.Copy(row, record(name, raw))
			}
		}
		rows = append(rows, row)
	}
	return rows
}

func (s *Simulator) bookingRecords(accountID string, from time.Time) []map[string]string {
	rows := []map[string]string{}
	for t := range s.bookedBetween(from, time.Time{}) {
		if t.AccountID == accountID {
			rows = append(rows, record("id", strconv.Itoa(t.ID), "konto_id", t.AccountID, "datum", t.Date.Format(time.DateOnly),
				"valuta", t.ValueDate.Format(time.DateOnly), "betrag", javaDouble(t.Cents), "art", t.Kind, "gvcode", t.GVCode,
				"empfaenger_name", t.Name, "empfaenger_konto", t.IBAN, "empfaenger_blz", t.BIC, "zweck", strings.Join(t.Purpose, ""),
				"endtoendid", t.EndToEndID, "customerref", t.CustomerRef, "mandateid", t.MandateID, "creditorid", t.CreditorID,
				"kommentar", t.Comment, "flags", flag(t.Pending, "2")))
		}
	}
	return rows
}
