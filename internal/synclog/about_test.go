package synclog_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

var seeds = flag.Int("seeds", 150, "random syncs to judge")

var noon = simulator.Day(2031, 3, 4).Add(12 * time.Hour)

// world is a simulated Hibiscus, and its log from the first row on.
type world struct {
	*simulator.Simulator
	rows    []hibiscus.LogRow // the oldest first
	reached map[string]bool
}

func newWorld(t *testing.T, locale simulator.Locale) *world {
	t.Helper()
	sim := simulator.New(simulator.Options{Locale: locale, NoTransactions: true, Now: func() time.Time { return noon }})
	t.Cleanup(sim.Close)
	accounts := sim.Accounts()
	for i := range accounts {
		accounts[i].TransferOption, accounts[i].FetchStatements = !accounts[i].Offline, !accounts[i].Offline
	}
	sim.SetAccounts(accounts)
	return &world{Simulator: sim, reached: map[string]bool{}}
}

// add stores an order that the bank will treat in this way.
func (w *world) add(order simulator.Order, bank simulator.Bank) string {
	order.Name, order.IBAN, order.Cents = cmp.Or(order.Name, "Anna"), cmp.Or(order.IBAN, simulator.AnnaIBAN), cmp.Or(order.Cents, 12_50)
	order.Instant = order.Instant || bank == simulator.BankInstantRejected || bank == simulator.BankInstantUnsupported
	id := w.AddOrder(order)
	w.SetBankFor("#"+id, bank)
	w.log("INFO", "AbstractBaseUeberweisungServiceImpl", "created transfer [ID: "+id+" (de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl)]")
	return id
}

func (w *world) log(level, source, message string) {
	stamp := noon.Add(time.Duration(len(w.rows)) * 100 * time.Millisecond).Format("02.01.2006 15:04:05")
	w.rows = append(w.rows, hibiscus.LogRow{Level: level, Time: stamp, Source: source, Message: strings.TrimSpace(message)})
}

func (w *world) page(running bool) *hibiscus.Page {
	page := &hibiscus.Page{Running: running, ListsJobs: true, Log: slices.Clone(w.rows[max(0, len(w.rows)-200):])}
	slices.Reverse(page.Log)
	for _, order := range w.orders() {
		if !order.Executed && order.Account.String() != simulator.OfflineID {
			page.Payees = append(page.Payees, order.IBAN)
		}
	}
	return page
}

func (w *world) orders() (orders []hibiscus.Order) {
	for _, o := range w.Orders() {
		id, _ := hibiscus.ParseID(o.ID)
		account, _ := hibiscus.ParseID(o.AccountID)
		orders = append(orders, hibiscus.Order{ID: id, Account: account, Name: o.Name, IBAN: sepa.IBAN(o.IBAN), Amount: sepa.Amount(o.Cents),
			Purpose: o.Purpose, Due: hibiscus.DateOf(o.Due), Instant: o.Instant, Executed: o.Executed})
	}
	return orders
}

// sync plays a sync, and follows it with a look after every so many rows.
func (w *world) sync(every int, atWait func(*synclog.Run)) *synclog.Run {
	run := synclog.Follow(w.page(false))
	w.play(run, every, atWait)
	run.See(w.page(false))
	run.See(w.page(false))
	return run
}

func (w *world) play(run *synclog.Run, every int, atWait func(*synclog.Run)) {
	for step := range w.Steps() {
		switch step.Kind {
		case simulator.Logs:
			if w.log(step.Row.Level, step.Row.Source, step.Row.Message); len(w.rows)%every == 0 {
				run.See(w.page(true))
			}
		case simulator.Reaches:
			w.reached[step.ID] = w.reached[step.ID] || !step.Batch
		case simulator.Waits:
			if atWait != nil {
				run.See(w.page(true))
				atWait(run)
			}
		}
	}
}

// told gives each order's finding in short.
func told(run *synclog.Run, orders []hibiscus.Order) string {
	var all []string
	for _, order := range orders {
		all = append(all, short(run.About(order, orders)))
	}
	return strings.Join(all, ", ")
}

// short is the cause, with "?" if it is not the order's own, and the outcome.
// MayHavePaid is "doubt" if a row shows it, and else "open".
func short(found synclog.Finding) string {
	words := string(cmp.Or(found.Cause, "-"))
	if !found.Own && found.Cause != "" {
		words += "?"
	}
	switch {
	case found.Waiting:
		return words + " waiting"
	case found.Suspect() && found.Outcome == synclog.MayHavePaid:
		return words + " doubt"
	}
	return words + [...]string{" open", " unpaid", " untried", " ok"}[found.Outcome]
}

func equal(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

var ownFindings = map[simulator.Bank]string{
	simulator.BankOK:                 "- ok",
	simulator.BankReject:             "bank_refused unpaid",
	simulator.BankDrop:               "line_dropped doubt",
	simulator.BankDropUnpaid:         "line_dropped doubt",
	simulator.BankNameMismatch:       "payee_check unpaid",
	simulator.BankMismatchApproved:   "payee_mismatch ok",
	simulator.BankExecutedUnpaid:     "payee_check unpaid",
	simulator.BankInstantUnsupported: "no_instant unpaid",
	simulator.BankInstantRejected:    "instant_rejected unpaid",
	simulator.BankMissingTAN:         "tan unpaid",
	simulator.BankFailedTAN:          "tan unpaid",
	simulator.BankWrongTAN:           "tan unpaid",
	simulator.BankPushWaiting:        "- ok",
	simulator.BankPushLate:           "app_approval doubt",
	simulator.BankPushDenied:         "bank_refused unpaid",

	simulator.BankUnreachable: "bank_unreachable untried",
	simulator.BankWrongPIN:    "wrong_pin unpaid",
	simulator.BankMissingPIN:  "tan untried",
	simulator.BankNoPassport:  "tan untried",
	simulator.BankCancelled:   "- untried",
}

func TestEveryAnswerOfTheBankInBothLanguages(t *testing.T) {
	for _, locale := range []simulator.Locale{simulator.German, simulator.English, simulator.Grouped} {
		for _, bank := range simulator.AllBanks() {
			if bank == simulator.BankPush { // the rows of BankPushLate, after a real wait
				continue
			}
			w := newWorld(t, locale)
			w.SetAccounts(w.Accounts()[:1])
			w.SetBank(bank)
			w.add(simulator.Order{Cents: 1234_50, Purpose: "Miete $monat"}, bank)
			run := w.sync(7, nil)
			equal(t, fmt.Sprint(bank, " in locale ", locale), told(run, w.orders()), ownFindings[bank])
			equal(t, fmt.Sprint(bank, " afterwards"), told(synclog.Past(w.page(false)), w.orders()), ownFindings[bank])
		}
	}
}

// forgers are names and purposes that read like Hibiscus's own words.
var forgers = []string{
	"Anna", "Anna", "Anna: Unbekannter Fehler", "Anna: Fehlermeldung der Bank:", "x) 12,50 EUR an Anna", "(Anna) 12,50 EUR an Anna",
	"Fehler beim Empfangen der Daten", "Meldung der Bank: 9210:Deckung", "detected wrong PIN", "Synchronisierung abgebrochen",
	"x) - executed: true", "mark job executed", "3956: x", "stopping scheduler", "Anna (DE10 9995 0000 0000 0020 02)",
}

func TestNoPaidOrderIsClearedAndNoneGetsAnothersCause(t *testing.T) {
	banks := slices.DeleteFunc(simulator.AllBanks(), func(bank simulator.Bank) bool {
		return slices.Contains([]simulator.Bank{simulator.BankUnreachable, simulator.BankWrongPIN, simulator.BankMissingPIN,
			simulator.BankNoPassport, simulator.BankCancelled, simulator.BankPush, simulator.BankPushWaiting}, bank)
	})
	own := 0
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 0))
		w, bankOf := newWorld(t, simulator.Locale(random.IntN(3))), map[string]simulator.Bank{}
		distinct := random.IntN(3) == 0
		for i := range 1 + random.IntN(6) {
			order := simulator.Order{AccountID: fmt.Sprint(1 + random.IntN(9)/6 + random.IntN(9)/8), Name: forgers[random.IntN(1+random.IntN(len(forgers)))],
				Purpose: forgers[random.IntN(1+random.IntN(len(forgers)))], Cents: 12_50 + int64(random.IntN(2))}
			if random.IntN(3) == 0 {
				order.IBAN = simulator.LandlordIBAN
			}
			if distinct {
				order.Cents = int64(100 + i)
			}
			bank := []simulator.Bank{simulator.BankOK, banks[random.IntN(len(banks))]}[min(1, random.IntN(3))]
			bankOf[w.add(order, bank)] = bank
		}
		every := []int{20, 20, 150, 260, 10_000}[random.IntN(5)]
		followed, orders := w.sync(every, nil), w.orders()
		w.ApprovePush()
		for _, run := range []*synclog.Run{followed, synclog.Past(w.page(false))} {
			for _, order := range orders {
				id := order.ID.String()
				found, bank := run.About(order, orders), bankOf[id]
				truth := []string{ownFindings[bank]}
				switch {
				case order.Account.String() == simulator.OfflineID:
					truth = []string{"left_out untried", "blocked? unpaid"}
				case !w.reached[id] && bank == simulator.BankInstantUnsupported:
					truth = append(truth, "blocked unpaid")
				case !w.reached[id]:
					truth = []string{"blocked unpaid"}
				}
				got := short(found)
				rightCause := slices.ContainsFunc(truth, func(want string) bool { return strings.HasPrefix(want, string(found.Cause)+" ") })
				seenWhole := run == followed && every <= 150
				switch {
				case w.paid(order) && (found.Outcome == synclog.NotPaid || !order.Executed && (!found.Suspect() || !run.Trouble().Suspect())):
					t.Errorf("seed %d: order %s was paid, and is told %q", seed, id, got)
				case w.reached[id] && found.Outcome == synclog.Untried:
					t.Errorf("seed %d: order %s reached the bank, and is told %q", seed, id, got)
				case found.Own && !rightCause && (seenWhole || !found.Suspect()):
					t.Errorf("seed %d: order %s is told %q as its own, want %q", seed, id, got, truth)
				case distinct && seenWhole && !slices.Contains(truth, got) && (w.reached[id] || found.Outcome == synclog.MayHavePaid):
					t.Errorf("seed %d: no row was lost, and order %s is told %q, want %q", seed, id, got, truth)
				case found.Own:
					own++
				}
			}
		}
	}
	if own < 2**seeds {
		t.Errorf("only %d findings were an order's own", own)
	}
}

func (w *world) paid(order hibiscus.Order) bool {
	return slices.ContainsFunc(w.Payments(), func(p simulator.Payment) bool { return p.OrderID == order.ID.String() })
}

// Any sync may drop the line, a later one may refuse, and the looks come at random.
func TestNoPaidOrderIsClearedOverSeveralSyncs(t *testing.T) {
	banks := []simulator.Bank{simulator.BankDrop, simulator.BankReject, simulator.BankReject, simulator.BankUnreachable, simulator.BankWrongPIN, simulator.BankNameMismatch}
	cleared := 0
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := newWorld(t, simulator.German)
		run, every := synclog.Follow(w.page(false)), []int{30, 190, 230, 400}[random.IntN(4)]
		for range 1 + random.IntN(4) {
			if random.IntN(2) == 0 {
				w.add(simulator.Order{AccountID: fmt.Sprint(1 + random.IntN(2)), Cents: 1 + random.Int64N(2)}, simulator.BankReject)
			}
			bank := banks[random.IntN(len(banks))]
			w.SetBank(bank)
			for _, order := range w.Orders() {
				w.SetBankFor("#"+order.ID, map[bool]simulator.Bank{true: simulator.BankReject, false: bank}[bank == simulator.BankUnreachable || bank == simulator.BankWrongPIN])
			}
			w.play(run, every, nil)
		}
		run.See(w.page(false))
		for _, order := range w.orders() {
			for _, found := range []synclog.Finding{run.About(order, w.orders()), synclog.Past(w.page(false)).About(order, w.orders())} {
				if found.Outcome != synclog.MayHavePaid {
					cleared++
				}
				if w.paid(order) && found.Outcome != synclog.MayHavePaid || w.reached[order.ID.String()] && found.Outcome == synclog.Untried {
					t.Errorf("seed %d: order %v is told %q", seed, order.ID, short(found))
				}
			}
		}
	}
	if cleared < *seeds/2 {
		t.Errorf("only %d orders were cleared", cleared)
	}
}

func TestEqualOrdersShareADoubt(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{}, simulator.BankDrop)
	w.add(simulator.Order{}, simulator.BankOK)
	w.add(simulator.Order{Purpose: "another bill"}, simulator.BankOK)
	run := w.sync(20, nil)
	equal(t, "findings", told(run, w.orders()), "line_dropped? doubt, line_dropped? doubt, blocked unpaid")
}

func TestOrdersThatASyncCannotHaveCarried(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{}, simulator.BankDrop)
	w.add(simulator.Order{Due: noon.AddDate(0, 0, 1)}, simulator.BankOK)
	w.sync(20, nil)
	w.add(simulator.Order{}, simulator.BankOK)
	page := w.page(false)
	equal(t, "with the whole sync", told(synclog.Past(page), w.orders()), "line_dropped doubt, - untried, - untried")
	page.Log = page.Log[:slices.IndexFunc(page.Log, func(row hibiscus.LogRow) bool { return row.Message == "closing resources" })]
	equal(t, "with its last rows", told(synclog.Past(page), w.orders()), "line_dropped? doubt, - untried, - untried")
}

func TestAnOrderMadeDuringASync(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{}, simulator.BankPushLate)
	run := w.sync(20, func(*synclog.Run) {
		w.add(simulator.Order{Purpose: "another bill"}, simulator.BankOK)
		w.add(simulator.Order{}, simulator.BankOK)
	})
	equal(t, "findings", told(run, w.orders()), "app_approval? doubt, - untried, app_approval? doubt")
}

func TestALaterOrderToTheSamePayeeProvesNothing(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{AccountID: simulator.OfflineID}, simulator.BankOK)
	w.add(simulator.Order{IBAN: simulator.LandlordIBAN, Cents: 20_000_00}, simulator.BankOK)
	equal(t, "at the time", told(w.sync(20, nil), w.orders()), "blocked? unpaid, over_limit unpaid")
	w.add(simulator.Order{}, simulator.BankOK)
	equal(t, "later", told(synclog.Past(w.page(false)), w.orders()), "blocked unpaid, over_limit unpaid, - untried")
}

func TestARefusalDoesNotUndoADroppedLine(t *testing.T) {
	w := newWorld(t, simulator.German)
	id := w.add(simulator.Order{}, simulator.BankDrop)
	w.sync(20, nil)
	w.SetBankFor("#"+id, simulator.BankReject)
	equal(t, "the second sync", told(w.sync(20, nil), w.orders()), "bank_refused unpaid")
	equal(t, "both", told(synclog.Past(w.page(false)), w.orders()), "line_dropped doubt")
}

func TestAWaitAndASnapshot(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{}, simulator.BankPushWaiting)
	w.add(simulator.Order{AccountID: simulator.SavingsID, Cents: 1}, simulator.BankOK)
	orders := w.orders()
	var snapshot, joined *synclog.Run
	run := w.sync(20, func(run *synclog.Run) { snapshot, joined = run.Snapshot(), synclog.Follow(w.page(true)) })
	equal(t, "while it waited", told(snapshot, orders), "app_approval waiting, - open")
	equal(t, "someone else's sync", told(joined, orders), told(snapshot, orders))
	equal(t, "the wait", short(snapshot.Waiting())+", "+short(snapshot.Trouble()), "app_approval? waiting, app_approval? waiting")
	equal(t, "at the end", told(run, w.orders())+", "+short(run.Trouble()), "- ok, - ok, - open")

	restarted := &hibiscus.Page{Log: []hibiscus.LogRow{{Level: "INFO", Source: "Application", Message: "starting"}}}
	snapshot.See(restarted)
	snapshot.See(restarted)
	equal(t, "after a restart in the wait", told(snapshot, orders[:1])+", "+short(snapshot.Trouble()), "app_approval doubt, app_approval? doubt")
}

func TestAnOrderOverTheLimitAndABatch(t *testing.T) {
	w := newWorld(t, simulator.English)
	w.add(simulator.Order{}, simulator.BankOK)
	big := w.add(simulator.Order{Cents: 10_000_01}, simulator.BankOK)
	w.add(simulator.Order{Cents: 10_000_00}, simulator.BankOK)
	w.AddBatch(simulator.Batch{Name: "Wages", Entries: []simulator.Order{{Name: "Anna", IBAN: simulator.AnnaIBAN, Cents: 1}}})
	w.SetBankFor("Wages", simulator.BankDrop)
	run := w.sync(20, nil)
	equal(t, "orders", told(run, w.orders()), "blocked unpaid, over_limit unpaid, blocked unpaid")
	equal(t, "the batch", short(run.About(hibiscus.Order{}, nil)), "blocked? unpaid")

	w.RemoveOrder(big)
	run = w.sync(20, nil)
	equal(t, "orders without it", told(run, w.orders()), "- ok, - ok")
	equal(t, "the batch without it", short(run.About(hibiscus.Order{}, nil)), "line_dropped? doubt")
}

func TestLostRowsProveNeitherADropNorASync(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{}, simulator.BankFailedTAN)
	w.sync(20, nil)
	for cut := range w.rows {
		page := w.page(false)
		page.Log = page.Log[:min(cut, len(page.Log))]
		if found := synclog.Past(page).About(w.orders()[0], w.orders()); found.Cause == synclog.LineDropped {
			t.Errorf("the last %d rows of a failed TAN tell of a dropped line", cut)
		}
	}

	run := synclog.Follow(w.page(false))
	run.See(&hibiscus.Page{ListsJobs: true, Log: []hibiscus.LogRow{{Level: "INFO", Source: "Application", Message: "starting"}}})
	run.See(&hibiscus.Page{ListsJobs: true, Log: []hibiscus.LogRow{{Level: "INFO", Source: "Application", Message: "starting"}}})
	equal(t, "a sync that never showed", told(run, w.orders()), "- open")
}

func TestADenialInTheAppIsNoWrongTANWhereverTheLogBegins(t *testing.T) {
	w := newWorld(t, simulator.German)
	w.add(simulator.Order{}, simulator.BankPushDenied)
	w.add(simulator.Order{Name: "Ben"}, simulator.BankWrongTAN)
	equal(t, "the whole log", told(w.sync(1, nil), w.orders()), "bank_refused unpaid, tan unpaid")
	for page := w.page(false); len(page.Log) > 0; page.Log = page.Log[:len(page.Log)-1] {
		if found := synclog.Past(page).About(w.orders()[0], w.orders()); found.Own && found.Cause == "tan" {
			t.Fatalf("the last %d rows give %s", len(page.Log), short(found))
		}
	}
}

func TestADroppedLineShowsWhereverTheLogBegins(t *testing.T) {
	for _, locale := range []simulator.Locale{simulator.German, simulator.English} {
		w := newWorld(t, locale)
		w.add(simulator.Order{}, simulator.BankDrop)
		w.add(simulator.Order{}, simulator.BankDrop) // whose rows could pass for the first one's
		w.sync(20, nil)
		page, cuts := w.page(false), 0
		tells := func(row hibiscus.LogRow) bool { return strings.Contains(row.Message, "SocketException") }
		for ; slices.ContainsFunc(page.Log, tells); page.Log = page.Log[:len(page.Log)-1] {
			cuts++
			for _, order := range w.orders() {
				if w.reached[order.ID.String()] && !synclog.Past(page).About(order, w.orders()).Suspect() {
					t.Errorf("locale %v: the last %d rows leave order %v in no doubt", locale, len(page.Log), order.ID)
				}
			}
		}
		if cuts == 0 || len(w.reached) == 0 {
			t.Fatal("no line has dropped")
		}
	}
}

// These answers follow Hibiscus's source and the FinTS return codes.
func TestRareAnswers(t *testing.T) {
	const job, callback = "AbstractHBCIJob", "HBCICallbackServer"
	for want, rows := range map[string][]string{
		"unclear_answer doubt: the bank cannot tell":           {"retval[0]: 9000 - Status indifferent.", "mark job failed"},
		"unclear_answer doubt: the bank has it already":        {"retval[0]: 9010 - Nicht ausgeführt.", "retval[1]: 9390 - Doppeleinreichung.", "mark job failed"},
		"unclear_answer doubt: accepted and refused":           {"retval[0]: 0020 - OK", "retval[1]: 9210 - Abgelehnt.", "mark job failed"},
		"unclear_answer doubt: no code at all":                 {"global status:", "mark job failed"},
		"line_dropped doubt: an unreadable answer":             {"global status: java.lang.NullPointerException", "mark job failed"},
		"not_recorded doubt: the database failed":              {"retval[0]: 0020 - OK", "mark job executed [executed: true, status: OK]"},
		"unconfirmed open: warnings alone":                     {"retval[0]: 3945 - Freigabe nicht möglich.", "mark job executed", "[aueberweisung:7] (x) - executed: true"},
		"unconfirmed open: an instant payment that comes back": {"retval[0]: 0020 - OK", "mark job executed", "received status code for sepa instant payment: 5 - R", "[aueberweisung:7] (x) - executed: true"},
		"bank_refused open: the message, not the order":        {"global status: 9999:Technischer Fehler.", "mark job failed"},
		"bank_refused unpaid: the TAN step after a refusal": {"job status: 9010:Deckung fehlt. (4: CustomMsg.GV_2.UebSEPA1)\n9942:PIN? (3: CustomMsg.GV.TAN2Step7)",
			"retval[0]: 9010 - Deckung fehlt.", "retval[1]: 9942 - PIN?", "mark job failed"},
		"wrong_pin unpaid: a locked PIN": {"retval[0]: 9930 - Gesperrt.", "mark job failed"},
	} {
		w := newWorld(t, simulator.German)
		run := synclog.Follow(w.page(false))
		w.log("INFO", "ExecuteServiceImpl", "synchronizing 2 backends")
		w.log("INFO", "Worker", "BEGIN synchronization of account 1/1")
		w.log("INFO", "ConsoleMonitor", `Führe Geschäftsvorfall aus: "Giro: (x) 0,50 EUR an Anna (DE37 9995 0000 0000 0020 01) überweisen"`)
		w.log("INFO", "ConsoleMonitor", "Führe Aufträge aus...")
		w.log("INFO", callback, "Verarbeite Aufträge")
		for _, row := range append([]string{"executing check for job UebSEPA"}, rows...) {
			w.log("INFO", job, row)
		}
		w.log("INFO", "Worker", "updating synchronization status to: ERROR")
		run.See(w.page(false))
		want, name, _ := strings.Cut(want, ": ")
		order := hibiscus.Order{ID: 7, Name: "Anna", IBAN: simulator.AnnaIBAN, Amount: 50, Purpose: "x", Executed: strings.HasPrefix(want, "unconfirmed")}
		equal(t, name, told(run, []hibiscus.Order{order}), want)
	}
}
