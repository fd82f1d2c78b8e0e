package demo

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"

func (w *walker) payBills() {
	bill := func(name string, number int, euros float64, reference string) object {
		return object{
			"account_id": simulator.CheckingID, "recipient_name": name, "recipient_iban": simulator.IBAN(number),
			"amount": euros, "purpose": "Rechnung " + reference, "reference": reference,
		}
	}
	bills := []object{bill("Fahrradladen Speiche", 7101, 34.90, "2207"), bill("Musikschule Auftakt", 7102, 28, "MS-118"), bill("Tierarztpraxis am Park", 7103, 41.60, "T-5531")}
	w.hibiscus.PayOutside(simulator.Payment{
		Name: "Tierarztpraxis am Park", IBAN: simulator.IBAN(7103), Cents: 36_60, Purpose: "Rechnung T-5531", Date: w.hibiscus.Today().AddDate(0, 0, -12),
	})
	w.hibiscus.FetchBookings()

	w.say("Pay these three bills. (The last is a reminder for one that was paid from the bank's app.)")
	answer := w.call("create_transfers", object{"transfers": bills})
	for i, result := range rows(answer, "results") {
		if earlier, ok := result["duplicate_of"].(object); ok {
			w.show("%v: not paid again, the account shows it on %v", bills[i]["recipient_name"], earlier["date"])
		} else {
			w.show("%v: %v", bills[i]["recipient_name"], result["order_status"])
		}
		w.expect(result, "stored", i < 2)
	}
	w.show("%v", answer["message"])
	w.expect(answer, "sync_triggered", true)

	w.say("Did they go through?")
	for _, row := range rows(w.call("list_transfers", nil), "transfers") {
		w.show("%v, %v EUR: %v", row["recipient_name"], row["amount"], row["status"])
	}
}
