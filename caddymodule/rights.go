package caddymodule

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Client is a named caller.
type Client struct {
	// The SHA-256 of each of its tokens, in hex. Several allow rotation.
	TokenSHA256 []string `json:"token_sha256,omitempty"`

	// Let owners connect OAuth apps as this client. It then needs no token.
	Apps bool `json:"apps,omitempty"`

	Rights
}

// Rights is what a bearer may do. Amounts are euros.
type Rights struct {
	// Any of balance, transactions, transfer and sync. Default: balance for a
	// client, else balance and transfer.
	Scopes []string `json:"scopes,omitempty"`

	// The last day, in Europe/Berlin, on which the bearer works. Default: none.
	Expires Scalar `json:"expires,omitempty"`

	// The ids or IBANs of the accounts that it may use. Default: all.
	Accounts []Scalar `json:"accounts,omitempty"`

	// The most for one transfer. Default: no limit.
	MaxTransfer Scalar `json:"max_transfer,omitempty"`

	// The most for all orders made on one day. Default: no limit.
	MaxDaily Scalar `json:"max_daily,omitempty"`

	// The IBANs that it may pay, and "addressbook" for those in Hibiscus's. Default: anyone.
	Payees []string `json:"payees,omitempty"`

	// What becomes of a payment to anyone else: "refuse", or "ask" the owner. Default: refuse
	OtherPayees string `json:"other_payees,omitempty"`

	// Above this amount the owner must approve; 0 means every transfer. Default: never.
	ApproveAbove Scalar `json:"approve_above,omitempty"`

	// The most that it pays in a day without the owner, who must approve the rest. Default: no limit.
	ApproveAboveDaily Scalar `json:"approve_above_daily,omitempty"`

	// The most syncs that it may ask for in 24 hours. Those of payments do not count. Default: no limit.
	MaxSyncs Scalar `json:"max_syncs,omitempty"`
}

func (c Client) parse() (policy.Client, error) {
	client, err := c.Rights.parse()
	if err != nil {
		return client, err
	}
	client.Apps = c.Apps
	for _, text := range c.TokenSHA256 {
		hash, err := hex.DecodeString(strings.TrimSpace(text))
		if err != nil || len(hash) != len(policy.TokenHash{}) { // not quoted: it may be the token itself
			return client, errors.New("token_sha256: must be 64 hex digits, the hash and not the token; the token command prints it")
		}
		client.Tokens = append(client.Tokens, policy.TokenHash(hash))
	}
	return client, nil
}

func (r Rights) parse() (client policy.Client, err error) {
	check := func(option string, problem error) {
		if err == nil && problem != nil {
			err = fmt.Errorf("%s: %w", option, problem)
		}
	}
	if r.Scopes != nil {
		var problem error
		client.Scopes, problem = policy.ParseScopes(strings.Join(r.Scopes, " "))
		check("scopes", problem)
	}
	check("accounts", eachOf(r.Accounts, func(text string) error { return addAccount(&client, text) }))
	check("payees", eachOf(r.Payees, func(text string) error { return addPayee(&client, text) }))
	check("max_transfer", setLimit(&client.MaxTransfer, r.MaxTransfer))
	check("max_daily", setLimit(&client.MaxDaily, r.MaxDaily))
	check("approve_above", setLimit(&client.ApproveAbove, r.ApproveAbove))
	check("approve_above_daily", setLimit(&client.ApproveAboveDaily, r.ApproveAboveDaily))
	if r.MaxSyncs != "" {
		client.MaxSyncs, _ = strconv.Atoi(strings.TrimSpace(string(r.MaxSyncs)))
		if client.MaxSyncs < 1 || client.MaxSyncs > policy.MostSyncs {
			check("max_syncs", fmt.Errorf("must be a number from 1 to %d; for none, take the scope sync away", policy.MostSyncs))
		}
	}
	others := strings.ToLower(strings.TrimSpace(r.OtherPayees))
	if client.AskOtherPayees = others == "ask"; others != "" && others != "ask" && others != "refuse" {
		check("other_payees", errors.New("must be refuse or ask"))
	}
	if r.Expires != "" {
		var problem error
		client.Expires, problem = hibiscus.ParseDate(string(r.Expires))
		check("expires", problem)
	}
	return client, err
}

var errEmptyList = errors.New("is empty, which could mean none or all; list at least one, or leave the option out")

// eachOf also takes commas between the entries of a list.
func eachOf[T ~string](values []T, add func(string) error) error {
	entries := 0
	for _, value := range values {
		for entry := range strings.SplitSeq(string(value), ",") {
			if entry = strings.TrimSpace(entry); entry == "" {
				continue
			}
			if err := add(entry); err != nil {
				return err
			}
			entries++
		}
	}
	if values != nil && entries == 0 {
		return errEmptyList
	}
	return nil
}

func addAccount(client *policy.Client, text string) error {
	if !strings.ContainsFunc(text, unicode.IsLetter) {
		id, err := hibiscus.ParseID(text)
		client.AccountIDs = append(client.AccountIDs, id)
		return err
	}
	iban, err := parseIBAN(text)
	client.AccountIBANs = append(client.AccountIBANs, iban)
	return err
}

func addPayee(client *policy.Client, text string) error {
	if strings.EqualFold(text, "addressbook") {
		client.AddressBook = true
		return nil
	}
	iban, err := parseIBAN(text)
	client.Payees = append(client.Payees, iban)
	return err
}

// parseIBAN quotes only the start of a wrong IBAN, since Caddy logs the error.
func parseIBAN(text string) (sepa.IBAN, error) {
	iban, err := sepa.ParseIBAN(text)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), fmt.Sprintf("%q", text), fmt.Sprintf("the entry that begins with %.4q", text), 1))
	}
	return iban, nil
}

func setLimit(limit **sepa.Amount, value Scalar) error {
	if value == "" {
		return nil
	}
	amount, err := sepa.ParseAmount(string(value))
	if err == nil && amount < 0 {
		return fmt.Errorf("%q is negative; give euros, such as 200", value)
	}
	*limit = &amount
	return err
}
