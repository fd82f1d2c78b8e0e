// Package simulator is a Hibiscus Server on the wire, with invented data, for
// the demo, the tests and the benchmark. It shares no code with the client, so
// that a misreading of the protocol cannot hide in both.
//
//	sim := simulator.New(simulator.Options{})
//	defer sim.Close()
//	if err := sim.Listen("127.0.0.1:0"); err != nil { … }
//	// Point a client at sim.URL(), with the password "secret".
//
// Inside testing/synctest, do not listen: give an http.Transport
// [Simulator.DialContext], or use [Simulator.Transport].
//
// # What it serves
//
// POST /xmlrpc/ has the methods konto.find, sepaueberweisung.create, .find and
// .delete, sepasammelueberweisung.find, umsatz.list and address.find, each after
// "hibiscus.xmlrpc.". /hibiscus/ is the status page, and a POST of
// action=execute to it starts a sync. /hibiscus/account.html has an account's
// protocol. Under /webadmin/rest/ are the log, the uptime, the plugins, the
// scheduler's status, the jobs, accounts, open orders and recent bookings.
//
// # It is no kinder than the real one
//
//   - A sync sends nothing for an account whose transfer option is off, and
//     still finishes cleanly.
//   - An unsent order may have been paid, and every sync sends it again: see
//     [BankDrop] and [Simulator.Payments].
//   - A sent order may be unpaid: see [BankExecutedUnpaid] and [Order.AtBank].
//   - One order can hold up the others of its account, and an app approval can
//     pay an order that Hibiscus has given up on: see [Simulator.ApprovePush].
//   - An order deleted during a sync is still paid.
//   - A write that was confirmed may not last: see [TakenBack], [Ignored] and
//     [Simulator.Kill].
//   - A refusal by create or delete is a plain string, or with
//     [Options.ReturnIDs] a fault.
//   - XML-RPC calls that overlap get wrong dates, and count in [Stats]. A
//     call stays at work after its client has left.
//   - The page is ISO-8859-1 and comes without a Content-Type.
//   - A sync logs about 110 rows an account into a ring of 200.
//   - Lists end silently after 10,001 rows.
//
// # Steering it
//
// [Simulator.SetBank] and [Simulator.SetBankFor] pick how the bank answers,
// [Simulator.SetTAN] how it wants orders confirmed, and [Simulator.PayOutside]
// pays without Hibiscus. [Simulator.SetSchedule] lets the schedulers start
// syncs. [Simulator.SetOddity] bends the
// log of a run, and [Simulator.Inject] breaks an endpoint. Tests wait on
// [Simulator.OnRequest], [Simulator.WaitHeld] and [Simulator.WaitIdle], and
// assert on [Simulator.Stats], [Simulator.Calls], [Simulator.Orders] and
// [Simulator.Payments]. Amounts are cents. Dates are days in Europe/Berlin.
package simulator
