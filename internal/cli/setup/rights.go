package setup

import (
	"cmp"
	"crypto/rand"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// presetSyncs is how often in 24 hours an assistant that pays may have the bank asked.
const presetSyncs = 6

// askRights gives a whole preset to an assistant that pays for the first time.
// One that pays already is offered what it lacks, and Enter leaves it as it is.
func (iv interview) askRights(a *answers, last answers) (err error) {
	a.May, err = iv.choose(lang.New("What may the assistant do?", "Was darf der Assistent?"), cmp.Or(a.May, mayAsk),
		option{mayRead, lang.New("Only read", "Nur lesen"),
			lang.New("It sees balances and transactions, and can move no money.", "Er sieht Kontostände und Umsätze und kann kein Geld bewegen.")},
		option{mayAsk, lang.New("Read, and pay after I approve", "Lesen, und nach meiner Freigabe überweisen"),
			lang.New("Every payment waits until you approve it in your browser.", "Jede Überweisung wartet, bis Sie sie im Browser freigeben.")},
		option{mayPay, lang.New("Read, and pay alone up to a limit", "Lesen, und bis zu einem Limit allein überweisen"),
			lang.New("Small payments go out without asking you. Larger ones wait for you.", "Kleine Beträge gehen ohne Rückfrage hinaus. Größere warten auf Sie.")})
	if a.May != mayPay {
		a.Alone, a.Daily, a.AloneDaily = "", "", ""
	} else if err == nil {
		err = iv.askLimits(a)
	}
	switch {
	case err != nil:
	case a.May == mayRead:
		if last.May != "" && last.May != mayRead {
			iv.notice("Scheduled orders still go out, and held or waiting ones stay in Hibiscus. The check below lists those.",
				"Terminierte Aufträge gehen weiter hinaus, und angehaltene oder wartende bleiben in Hibiscus. Die Prüfung unten nennt diese.")
		}
		if a.TAN {
			iv.notice("This server no longer takes TANs. If Hibiscus sends them here, choose another TAN handler there.",
				"Dieser Server nimmt keine TANs mehr an. Falls Hibiscus sie hierher schickt, wählen Sie dort einen anderen TAN-Handler.")
		}
		a.Syncs, a.TAN = 0, false
	case last.May == "" || last.May == mayRead:
		a.Syncs, a.TAN = presetSyncs, true
		iv.say("It may also have new transactions fetched from the bank, at most %d times in 24 hours.",
			"Er darf außerdem neue Umsätze bei der Bank abrufen lassen, höchstens %d-mal in 24 Stunden.", presetSyncs)
	default:
		err = iv.offerWhatIsLacking(a)
	}
	if a.TAN && iv.value(keyTANSecret) == "" {
		iv.values[keyTANSecret], iv.newTANSecret = rand.Text(), true
	}
	return err
}

func (iv interview) offerWhatIsLacking(a *answers) (err error) {
	if a.Syncs == 0 {
		iv.say("\nThe assistant could have new transactions fetched from the bank, at most %d times in 24 hours. Hibiscus then also sends the orders that are due.",
			"\nDer Assistent könnte neue Umsätze bei der Bank abrufen lassen, höchstens %d-mal in 24 Stunden. Hibiscus sendet dabei auch die fälligen Aufträge.", presetSyncs)
		if allow, err := iv.confirm(lang.New("Allow that?", "Erlauben?"), false); err != nil {
			return err
		} else if allow {
			a.Syncs = presetSyncs
		}
	}
	if !a.TAN {
		iv.say("\nWhen your bank wants a TAN, you could enter it in your browser, where you approve. For that, you enter three values in Hibiscus.",
			"\nVerlangt Ihre Bank eine TAN, könnten Sie sie im Browser eingeben, wo Sie auch freigeben. Dazu tragen Sie drei Werte in Hibiscus ein.")
		a.TAN, err = iv.confirm(lang.New("Take TANs there?", "TANs dort eingeben?"), false)
	}
	return err
}

func (iv interview) askLimits(a *answers) (err error) {
	a.Alone, err = iv.askEuros(lang.New("Euros that it may pay alone, in one payment", "Euro, die er allein überweisen darf, je Überweisung"), cmp.Or(a.Alone, "50"), "0.01")
	if err == nil && a.Daily != "" {
		iv.say("So far, what is above the day's limit is refused, even the rent. It could wait for your approval instead.",
			"Bisher wird abgelehnt, was über dem Tageslimit liegt, auch die Miete. Es könnte stattdessen auf Ihre Freigabe warten.")
		var asks bool
		if asks, err = iv.confirm(lang.New("Let it wait for you?", "Warten lassen statt ablehnen?"), false); asks {
			a.AloneDaily, a.Daily = a.Daily, ""
		}
	}
	switch {
	case err != nil:
	case a.Daily != "":
		a.Daily, err = iv.askEuros(lang.New("Euros in one day, approved or not", "Euro an einem Tag, ob freigegeben oder nicht"), a.Daily, a.Alone)
	default:
		iv.say("Small payments add up, so there is a limit for the day too. What is above it waits for you.",
			"Kleine Beträge summieren sich, darum gibt es auch ein Tageslimit. Was darüber liegt, wartet auf Sie.")
		a.AloneDaily, err = iv.askEuros(lang.New("Euros that it may pay alone in one day", "Euro, die er an einem Tag allein überweisen darf"), cmp.Or(a.AloneDaily, "200"), a.Alone)
	}
	return err
}

// askEuros takes no less than least, and suggests no less.
func (iv interview) askEuros(label lang.Text, fallback, least string) (string, error) {
	suggested, _ := sepa.ParseAmount(fallback)
	lowest, _ := sepa.ParseAmount(least)
	return iv.ask(label, policy.Euros(max(suggested, lowest)).In(iv.language), func(text string) (string, error) {
		amount, err := sepa.ParseAmount(text)
		switch {
		case err != nil:
			return "", lang.Errorf("That is no amount, or could be read in two ways. Write it like 1200 or 1,200.50.",
				"Das ist kein Betrag, oder er ist mehrdeutig. Schreiben Sie ihn wie 1200 oder 1.200,50.")
		case amount < lowest:
			return "", lang.Errorf("That is too little: give at least %s.", "Das ist zu wenig. Geben Sie mindestens %s an.", policy.Euros(lowest))
		}
		return amount.String(), nil
	})
}
