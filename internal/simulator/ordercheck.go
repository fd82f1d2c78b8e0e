package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	capitals     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	bicLetters   = capitals + "0123456789"
	ibanLetters  = bicLetters + "abcdefghijklmnopqrstuvwxyz"
	idLetters    = ibanLetters + " ':?,-(+.)/"
	plainLetters = idLetters + "äöüÄÖÜß&*$%"
)

// ibanLengths has Germany and its neighbours; elsewhere the check digits decide alone.
var ibanLengths = map[string]int{"DE": 22, "AT": 20, "BE": 16, "CH": 21, "CZ": 24, "DK": 18, "FR": 27, "LU": 20, "NL": 18, "PL": 28}

// readOrder checks as little as Hibiscus does.
func (s *Simulator) readOrder(fields map[string]any) (Order, error) {
	if len(fields) == 0 {
		return Order{}, errors.New("Keine Auftragseigenschaften angegeben")
	}
	if fields["konto"] == nil {
		return Order{}, errors.New("Kein Konto angegeben")
	}
	euros, err := s.readAmount(fields["betrag"])
	if err != nil {
		return Order{}, err
	}
	order := Order{
		AccountID: asText(fields["konto"]),
		Cents:     int64(math.RoundToEven(euros * 100)),
		Instant:   !s.options.OldServer && strings.EqualFold(asText(fields["instantpayment"]), "true"),
	}
	if _, err := strconv.Atoi(order.AccountID); err != nil {
		return order, s.createFailed(s.sqlError(order.AccountID))
	}
	account := s.account(order.AccountID)
	if account == nil {
		return order, fmt.Errorf("Das Konto mit der ID %s wurde nicht gefunden", order.AccountID)
	}
	for key, target := range map[string]*string{"blz": &order.BIC, "kontonummer": &order.IBAN, "name": &order.Name,
		"endtoendid": &order.EndToEndID, "pmtinfid": &order.PmtInfID, "purposecode": &order.PurposeCode} {
		if class := signature([]any{fields[key]}); class != javaString {
			return order, s.createFailed(fmt.Errorf("class %s cannot be cast to class %s", class, javaString))
		}
		*target = asText(fields[key])
	}
	if order.Due, err = parseDate(fields["termin"]); err != nil {
		return order, err
	}
	lines, isArray := fields["verwendungszweck"].([]any)
	switch {
	case !isArray:
		order.Purpose = asText(fields["verwendungszweck"])
	case len(lines) == 1:
		order.Purpose = asText(lines[0])
	case len(lines) > 1:
		return order, s.createFailed(errors.New("second usage not allowed for foreign transfer"))
	}
	return order, cmp.Or(
		refuseIf(account.IBAN == "", "Das ausgewählte Konto besitzt keine IBAN"),
		refuseIf(euros == 0 || math.IsNaN(euros), "Bitte geben Sie einen gültigen Betrag ein."),
		refuseIf(strings.TrimSpace(order.IBAN) == "", "Bitte geben Sie die IBAN des Gegenkontos ein"),
		checkText(order.IBAN, 34, ibanLetters),
		checkIBAN(order.IBAN),
		checkText(order.BIC, math.MaxInt, bicLetters),
		refuseIf(order.BIC != "" && len(order.BIC) != 8 && len(order.BIC) != 11,
			"Bitte prüfen Sie die Länge der BIC. Muss entweder 8 oder 11 Zeichen lang sein."),
		refuseIf(strings.TrimSpace(order.Name) == "", "Bitte geben Sie den Namen des Kontoinhabers des Gegenkontos ein"),
		checkText(order.Name, 140, plainLetters),
		checkText(order.Purpose, 140, plainLetters),
		checkText(order.EndToEndID, 35, plainLetters),
		checkText(order.PmtInfID, 35, idLetters),
		checkText(order.PurposeCode, 4, capitals),
	)
}

func (s *Simulator) readAmount(value any) (euros float64, err error) {
	switch number := value.(type) {
	case nil:
		return 0, errors.New("Kein Betrag angegeben")
	case float64:
		euros = number
	default:
		if euros, err = s.options.Locale.parse(asText(value)); err != nil {
			return 0, fmt.Errorf("Ungültiger Betrag: %v", value)
		}
	}
	return euros, refuseIf(euros > float64(s.limit)/100, s.overLimit("EUR"))
}

func (s *Simulator) overLimit(currency string) string {
	return "Auftragslimit überschritten: " + s.options.Locale.format(s.limit) + " " + currency + " "
}

// createFailed is a refusal that Hibiscus did not foresee, and logs.
func (s *Simulator) createFailed(cause error) error {
	s.write(failure(orderService, "unable to create transfer\njava.rmi.RemoteException: "+cause.Error()+stackTrace))
	return fmt.Errorf("Fehler beim Erstellen des Auftrages: %w", cause)
}

func refuseIf(wrong bool, reason string) error {
	if wrong {
		return errors.New(reason)
	}
	return nil
}

func checkText(text string, limit int, letters string) error {
	if utf8.RuneCountInString(text) > limit {
		return fmt.Errorf(`Der Text "%s" ist zu lang. Bitte geben Sie maximal %d Zeichen ein`, text, limit)
	}
	for _, r := range text {
		if !strings.ContainsRune(letters, r) {
			return fmt.Errorf(`Das Zeichen "%c" darf in "%s" nicht verwendet werden`, r, text)
		}
	}
	return nil
}

func checkIBAN(iban string) error {
	upper := strings.ToUpper(iban)
	if len(upper) < 15 || len(upper) != cmp.Or(ibanLengths[upper[:2]], len(upper)) {
		return fmt.Errorf(`IBAN "%s": Ungültige IBAN. Länge falsch. %[1]s`, iban)
	}
	if mod97(upper[4:]+upper[:4]) != 1 {
		return fmt.Errorf(`IBAN "%s": Ungültige IBAN. Prüfziffer falsch. %[1]s`, iban)
	}
	return nil
}

func mod97(text string) (rest int) {
	for _, r := range text {
		if r >= 'A' {
			rest = (rest*100 + int(r-'A') + 10) % 97
		} else {
			rest = (rest*10 + int(r-'0')) % 97
		}
	}
	return rest
}

// IBAN returns a valid IBAN at an invented German bank, a different one for each
// account number of up to ten digits.
func IBAN(number int) string {
	national := fmt.Sprintf("99950000%010d", number)
	return fmt.Sprintf("DE%02d%s", 98-mod97(national+"DE00"), national)
}
