package synclog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// script follows literal rows, each written as "source: message".
type script struct {
	world
	*synclog.Run
}

func follow() *script {
	s := &script{}
	s.log("INFO", "Application", "started")
	s.Run = synclog.Follow(s.look(false))
	return s
}

func (s *script) look(running bool) *hibiscus.Page {
	page := &hibiscus.Page{Running: running, Log: slices.Clone(s.rows[max(0, len(s.rows)-200):])}
	slices.Reverse(page.Log)
	return page
}

func (s *script) see(running bool, rows ...string) *script {
	for _, row := range rows {
		source, message, _ := strings.Cut(row, ": ")
		s.log("INFO", source, message)
	}
	s.See(s.look(running))
	return s
}

const (
	started  = "ExecuteServiceImpl: synchronizing 2 backends"
	finished = "ExecuteServiceImpl: no more backends. synchronization done"
	failed   = "AbstractSynchronizeBackend$Worker: updating synchronization status to: ERROR"
	begun    = "AbstractSynchronizeBackend$Worker: BEGIN synchronization of account 1/1"
	group    = "HBCISynchronizeBackend$HBCIJobGroup: "
	talk     = "HBCICallbackServer: "
	checks   = "AbstractHBCIJob: "
	sends    = talk + "Erstelle Auftragsdaten für Geschäftsvorfall "
	asksTAN  = talk + "sending TAN message (decoupled: false)"
)

var (
	anna = []hibiscus.Order{{ID: 7, Name: "Anna", IBAN: simulator.AnnaIBAN, Amount: 50, Purpose: "x"}}

	// The names are those of Hibiscus's HBCIContext, and the kinds those of its jobs.
	jobNames = map[string]string{
		"UebSEPA":      "an Anna (DE37 9995 0000 0000 0020 01) überweisen",
		"LastSEPA":     "von Anna (DE37 9995 0000 0000 0020 01) einziehen",
		"DauerSEPANew": "an Anna (DE37 9995 0000 0000 0020 01), Turnus: Monatlich, am 1. des Monats",
	}
)

// signedIn is a sync up to its first order. All jobs have Anna's name, IBAN and amount.
func signedIn(kinds ...string) []string {
	rows := []string{started, begun, group + "processing jobs"}
	for _, kind := range kinds {
		rows = append(rows, `ConsoleMonitor: Führe Geschäftsvorfall aus: "Giro: (x) 0,50 EUR `+jobNames[kind]+`"`)
	}
	rows = append(rows, "ConsoleMonitor: Führe Aufträge aus...")
	for _, kind := range kinds {
		rows = append(rows, group+"adding job "+kind+" to queue")
	}
	return append(rows, talk+"Verarbeite Aufträge")
}

func result(kind string, rows ...string) []string {
	all := []string{group + "executing check for job " + kind}
	for _, row := range rows {
		all = append(all, checks+row)
	}
	return all
}

var (
	refusal  = []string{"retval[0]: 9210 - Abgelehnt.", "mark job failed"}
	breakOff = []string{"global status: java.net.SocketException: Unexpected end of file", "mark job failed"}
)

func TestOtherKindsOfOrdersAreNoTransfers(t *testing.T) {
	for _, kind := range []string{"LastSEPA", "DauerSEPANew"} {
		s := follow().see(true, append(signedIn(kind, "UebSEPA"), sends+kind+"1", sends+"TAN2Step7", asksTAN)...)
		equal(t, kind+"'s TAN", fmt.Sprint(told(s.Run, anna), ", ", short(s.Waiting()), s.Asking(anna)), "- open, tan? waiting{1 2  false}")
		s.see(true, talk+"Meldung der Bank: 9941:TAN ungültig.", sends+"UebSEPA1", sends+"TAN2Step7", asksTAN, talk+"sending TAN message, type NORMAL")
		equal(t, "the TAN after it", fmt.Sprint(told(s.Run, anna), s.Asking(anna)), "tan waiting{2 2 7 true}")
		twins := append(slices.Clone(anna), anna[0])
		twins[1].ID++
		equal(t, "for one of two equal orders", fmt.Sprint(told(s.Run, twins), s.Asking(twins)), "tan? waiting, tan? waiting{2 2  true}")
		s.see(true, sends+"KUmsZeit7", sends+"TAN2Step7", asksTAN)
		equal(t, "a TAN for the bookings", fmt.Sprint(told(s.Run, anna), s.Asking(anna)), "- open{0 0  false}")

		for want, rows := range map[string][]string{
			"blocked unpaid":      slices.Concat(signedIn(kind, "UebSEPA"), result(kind, breakOff...), result("UebSEPA", "mark job failed")),
			"line_dropped doubt":  slices.Concat(signedIn(kind, "UebSEPA"), result(kind, refusal...), result("UebSEPA", breakOff...)),
			"bank_refused unpaid": slices.Concat(signedIn("UebSEPA", kind), result("UebSEPA", refusal...), result(kind, breakOff...)),
			"left_out untried":    slices.Concat(signedIn(kind), result(kind, breakOff...)),
		} {
			s := follow().see(false, append(rows, failed)...)
			equal(t, "beside "+kind, told(s.Run, anna), want)
			equal(t, "the trouble beside "+kind, short(s.Trouble()), "line_dropped? doubt")
		}
	}
}

func TestAnOverriddenPayeeCheckIsOneTurnsOwn(t *testing.T) {
	s := follow().see(true, append(signedIn("DauerSEPANew", "UebSEPA"), sends+"DauerSEPANew1", talk+"have VoP result: auto approve: true",
		sends+"VoPAuth1", sends+"DauerSEPANew1", sends+"VoPCheck1", sends+"UebSEPA1", asksTAN)...)
	equal(t, "the TAN", fmt.Sprint(s.Asking(anna)), "{2 2 7 false}")
	s.see(false, slices.Concat(result("DauerSEPANew", "retval[0]: 0020 - OK", "mark job executed"),
		result("UebSEPA", "retval[0]: 0020 - OK", "mark job executed", "[aueberweisung:7] (x) - executed: true"), []string{finished})...)
	equal(t, "the transfer", told(s.Run, orders(sent(anna[0]))), "- ok")
	equal(t, "if Hibiscus has lost the mark", told(s.Run, anna), "not_recorded doubt")
}

func TestWhatKeepsAnOrderFromBeingCleared(t *testing.T) {
	refused := slices.Concat(signedIn("UebSEPA"), result("UebSEPA", refusal...))
	flood := slices.Repeat([]string{"EchoServiceImpl: echo"}, 200)
	equal(t, "nothing", told(follow().see(false, refused...).see(false, failed).Run, anna), "bank_refused unpaid")
	equal(t, "no end", told(follow().see(false, refused...).Run, anna), "bank_refused open")
	equal(t, "a gap before", told(follow().see(false, flood...).see(false, refused...).see(false, failed).Run, anna), "bank_refused open")
	equal(t, "a gap after", told(follow().see(false, refused...).see(false, failed).see(false, flood...).Run, anna), "bank_refused open")
	equal(t, "a log that begins anywhere", told(synclog.Past(follow().see(false, refused...).see(false, failed).look(false)), anna), "bank_refused open")
	equal(t, "a sync that logs nothing", told(follow().see(true).see(false).Run, anna), "- open")
	equal(t, "a backend that logs no jobs", told(follow().see(false, started, begun, finished).Run, anna), "- open")
	equal(t, "a job without a result", told(follow().see(false, signedIn("UebSEPA")...).see(false, failed).Run, anna), "- open")

	edited := anna[0]
	edited.Amount++
	dropped := slices.Concat(signedIn("UebSEPA"), result("UebSEPA", breakOff...), []string{failed})
	equal(t, "an edit after a dropped line", told(follow().see(false, dropped...).Run, orders(edited)), "- open")

	unpaid := slices.Concat(signedIn("UebSEPA"), result("UebSEPA", "global status: org.kapott.hbci.exceptions.HBCI_Exception: Transaction aborted because the payee",
		"mark job executed", "[aueberweisung:7] (x) - executed: true"), []string{failed})
	equal(t, "marked and unpaid", told(follow().see(false, unpaid...).Run, orders(sent(anna[0]))), "payee_check unpaid")
	equal(t, "that after a dropped line", told(follow().see(false, dropped...).see(false, unpaid...).Run, orders(sent(anna[0]))), "line_dropped doubt")

	s := follow().see(false, refused...).see(false, failed, started, begun, group+"closing resources", "Worker: Kein HBCI-Sicherheitsmedium", failed)
	equal(t, "a refusal, then no bank", told(s.Run, anna), "bank_refused unpaid")
}

func TestWhetherASyncMayHaveRun(t *testing.T) {
	for want, s := range map[string]*script{
		"false: nothing": follow().see(false),
		"false: stores and faults": follow().see(false, "XmlRpcStreamServer: execute: Error while performing request", "HBCIProperties: invalid IBAN",
			"AbstractBaseUeberweisungServiceImpl: created transfer [ID: 8 (de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl)]"),
		"false: the last rows of an earlier sync": follow().see(false, "AbstractSynchronizeBackend$Worker: finished"),
		"true: two syncs":                         follow().see(false, started, finished, started, finished),
		"true: the second scheduler":              follow().see(false, "Synchronize: synchronizing 1 backends"),
		"true: a sync without a start":            follow().see(false, begun, failed),
		"true: a page that says so":               follow().see(true).see(false),
		"true: lost rows":                         follow().see(false, slices.Repeat([]string{"EchoServiceImpl: echo"}, 200)...),
	} {
		want, name, _ := strings.Cut(want, ": ")
		equal(t, name, fmt.Sprint(s.MayHaveSynced()), want)
		if !s.MayHaveSynced() {
			equal(t, name, told(s.Run, anna), "- untried")
		}
	}
	restarted := follow()
	restarted.See(&hibiscus.Page{})
	equal(t, "an emptied log", fmt.Sprint(restarted.MayHaveSynced(), " ", told(restarted.Run, anna)), "true - open")

	second := follow().see(false, "Synchronize: synchronizing 1 backends", "Synchronize: no more backends. synchronization done")
	equal(t, "the second scheduler's sync", fmt.Sprint(second.Ended(), " ", second.Report().SyncStatus), "true completed")
}

func TestTheSchedulerHasStopped(t *testing.T) {
	const stop, start = "SchedulerServiceImpl: stopping scheduler service", "SchedulerServiceImpl: starting scheduler service"
	for want, rows := range map[string][]string{
		"true: a stop":                       {stop},
		"false: a changed interval":          {stop, start, "SchedulerServiceImpl: scheduler interval: 60 minutes"},
		"false: the second scheduler's stop": {"Synchronize" + stop},
		"true: the second scheduler's start": {stop, "Synchronize" + start},
	} {
		want, name, _ := strings.Cut(want, ": ")
		equal(t, name, fmt.Sprint(follow().see(false, rows...).SchedulerStopped()), want)
	}
}

func TestSameLog(t *testing.T) {
	s := follow().see(false, started, finished)
	early := s.look(false)
	late, other := s.see(false, started).look(false), follow().see(false, finished, started).look(false)
	got := fmt.Sprint(synclog.SameLog(early, early), synclog.SameLog(early, late), synclog.SameLog(late, early),
		synclog.SameLog(early, other), synclog.SameLog(&hibiscus.Page{}, late), synclog.SameLog(&hibiscus.Page{}, &hibiscus.Page{}))
	equal(t, "same", got, "true true true false false false")
}

func TestOnlyStampsTellTwoServersThatHaveJustStarted(t *testing.T) {
	// Each logs the same rows, 50 a second, from this second of a minute on.
	page := func(second, rows int) *hibiscus.Page {
		page := new(hibiscus.Page)
		for i := rows - 1; i >= max(0, rows-200); i-- {
			stamp := fmt.Sprintf("15.01.2027 12:00:%02d", second+i/50)
			page.Log = append(page.Log, hibiscus.LogRow{Level: "INFO", Time: stamp, Source: "PluginLoader", Message: fmt.Sprint("step ", i)})
		}
		return page
	}
	for _, rows := range [][2]int{{30, 30}, {30, 35}, {190, 210}, {400, 400}, {400, 450}} {
		one, later, other := page(0, rows[0]), page(0, rows[1]), page(1, rows[1])
		got := fmt.Sprint(synclog.SameLog(one, later), synclog.SameLog(later, one), synclog.SameLog(one, other), synclog.SameLog(other, one))
		equal(t, fmt.Sprint(rows, " rows"), got, "true true false false")
	}
}
