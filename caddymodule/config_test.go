package caddymodule

import (
	"bytes"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
)

func adapt(caddyfile string) ([]byte, error) {
	config, _, err := caddyconfig.GetAdapter("caddyfile").Adapt([]byte(caddyfile), nil)
	return config, err
}

// validateOptions does what the validate command does. The options start at line 8.
func validateOptions(options string) error {
	return validateSites("http://127.0.0.1:1 {\nhibiscus_mcp {\nupstream https://127.0.0.1:1\n" + options + "\n}\n}")
}

func validateSites(sites string) error {
	adapted, err := adapt("{\nadmin off\nstorage_clean_interval off\n}\n" + sites)
	if err != nil {
		return err
	}
	var config caddy.Config
	if err := json.Unmarshal(adapted, &config); err != nil {
		return err
	}
	config.Logging = &caddy.Logging{Logs: map[string]*caddy.CustomLog{"default": {BaseLog: caddy.BaseLog{Level: "ERROR"}}}}
	return caddy.Validate(&config)
}

func TestEmbeddedExampleIsTheOneAtTheTop(t *testing.T) {
	top, err := os.ReadFile("../Caddyfile.example")
	if err != nil || !bytes.Equal(top, exampleCaddyfile) {
		t.Errorf("copy Caddyfile.example into caddymodule/ (%v)", err)
	}
}

// The JSON names are public, so this file changes only by growing.
func TestEveryOptionHasItsJSONTwin(t *testing.T) {
	caddyfile, err := os.ReadFile("testdata/every-option.Caddyfile")
	if err != nil {
		t.Fatal(err)
	}
	golden, err := os.ReadFile("testdata/every-option.json")
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HIBISCUS_STORE_PASSWORD", testPassword)
	var want bytes.Buffer
	if err := json.Compact(&want, golden); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{string(caddyfile), "\ufeff" + strings.ReplaceAll(string(caddyfile), "\n", "\r\n")} {
		if got, err := adapt(text); err != nil || !bytes.Contains(got, want.Bytes()) {
			t.Errorf("adapted to %s (%v), want it to hold %s", got, err, &want)
		}
	}
}

func TestJSONIsReadAsMeant(t *testing.T) {
	var h Handler
	if err := json.Unmarshal([]byte(`{"duplicate_days":0,"accounts":[1,"2"],"max_daily":200.5,"approve_above":0}`), &h); err != nil {
		t.Fatal(err)
	}
	config, err := h.coreConfig()
	if r := config.Rights; err != nil || *config.DuplicateDays != 0 || len(r.AccountIDs) != 2 || *r.MaxDaily != 200_50 || *r.ApproveAbove != 0 {
		t.Errorf("%+v, %v", config, err)
	}
	if err := json.Unmarshal([]byte(`{"max_daily":""}`), &h); err == nil {
		t.Error(`"" lifts a limit`)
	}
	h = Handler{Approvals: &Approvals{Owners: []string{"anna,", "ben"}}, Rights: Rights{Accounts: []Scalar{"1,2"}}}
	if config, err := h.coreConfig(); strings.Join(config.Owners, "+") != "anna+ben" || len(config.Rights.AccountIDs) != 2 {
		t.Errorf("lists with commas: %+v, %v", config, err)
	}
	if config, _ := (&Handler{Upstream: "{env.NO_SUCH_VARIABLE}"}).coreConfig(); config.Upstream != "" {
		t.Errorf("an unset variable led to %s", config.Upstream)
	}
	if _, err := (&Handler{Rights: Rights{Payees: []string{}}}).coreConfig(); err == nil {
		t.Error("an empty list of payees allows anyone")
	}
}

func TestMistakesFailAtValidate(t *testing.T) {
	const gateway = "password hunter2\ngateway hunter3\n"
	const owners = "approvals https://example.com/approve anna\n"
	empty := writeFile(t, "empty", " \n")
	for options, want := range map[string][]string{
		"gatway hunter2":                                              {"unknown option", "gateway", ":8"},
		"gateway hunter2":                                             {"password", "HIBISCUS_STORE_PASSWORD"},
		"password hunter2 hunter3":                                    {"one value", "quotes"},
		"password hunter2\ngateway {file./missing}":                   {"gateway", "/missing", "create the file"},
		"password hunter2\ngateway {file.missing}":                    {"gateway", "missing", "create the file"},
		"gateway {file." + empty + "}":                                {"gateway", "is empty"},
		"password hunter2\ngateway {evn.TOKEN}":                       {"gateway", "{env.NAME}"},
		"upstream http://127.0.0.1:1":                                 {"twice"},
		"password hunter2\ngateway $TOKEN":                            {"gateway", "{env.NAME}"},
		"password hunter2\ngateway ${TOKEN_V2}":                       {"gateway", "{env.NAME}"},
		"password hunter2\ngateway env.TOKEN":                         {"gateway", "{env.NAME}"},
		"scopes balance transfer\nscopes balance":                     {"twice", ":9"},
		gateway + "max_transfer 50 200":                               {"max_transfer", "not an amount", ":10"},
		gateway + "payees addressbook\nDE37999500000000002001":        {"option's name again", ":11"},
		gateway + "approvals https://example.com/approve {env.OWNER}": {"approvals", "written out"},
		"upstream_pin abc":                                            {"upstream_pin", "64 hex"},
		"scopes":                                                      {"no value", ":8"},
		"scopes balance transfers":                                    {`"transfers"`, "choose from", ":8"},
		"sync_timeout 31s":                                            {"sync_timeout", "at most 30s"},
		"session_timeout 60":                                          {"session_timeout", "60m", ":8"},
		"session_timeout 3600ns":                                      {"session_timeout", "with a unit"},
		"duplicate_days -1":                                           {"duplicate_days", "off", ":8"},
		"duplicate_days 366":                                          {"duplicate_days", "365"},
		"max_daily 5":                                                 {"gateway", "bind nobody"},
		"accounts 1\n" + clientBlock("a", "") + "password hunter2":    {"gateway", "bind nobody"},
		gateway + "max_syncs 0":                                       {"max_syncs", "from 1 to 1000", ":10"},
		gateway + "max_syncs six":                                     {"max_syncs", "from 1 to 1000"},
		"max_syncs 5":                                                 {"gateway", "bind nobody"},
		gateway + "max_daily 1.000":                                   {"max_daily", "ambiguous", ":10"},
		gateway + "max_transfer -1":                                   {"max_transfer", "negative", ":10"},
		gateway + "max_transfer \"\"":                                 {"max_transfer", "no value"},
		gateway + "max_daily 5\nmax_daily 500":                        {"twice", ":11"},
		gateway + "approve_above 0":                                   {"approve_above", "approvals"},
		gateway + "approvals https://example.com/approve":             {"owner", ":10"},
		gateway + "approvals example.com anna":                        {"approvals"},
		gateway + "owner_from {query.user}":                           {"owner_from", "forward_auth", ":10"},
		gateway + "language deutsch":                                  {"language", "de or en"},
		gateway + "tan_handler hunter2hunter2hunter2":                 {"tan_handler needs", "approvals"},
		gateway + "passkeys":                                          {"passkeys needs", "approvals"},
		gateway + "oauth https://example.com/mcp":                     {"oauth needs", "approvals"},
		gateway + "payees addressbook\nother_payees ask":              {"other_payees needs", "approvals"},
		gateway + owners + "other_payees Ask":                         {"other_payees", "no payees"},
		gateway + "other_payees allow":                                {"other_payees", "refuse or ask", ":10"},
		gateway + owners + "passkeys off":                             {"passkeys", "no value", ":11"},
		gateway + owners + "notify {env.NO_SUCH_VARIABLE}":            {"notify", "empty"},
		gateway + owners + "tan_handler hunter3":                      {"tan_handler", "secret of its own"},
		gateway + owners + "approval_timeout 91d":                     {"approval_timeout", "90 days"},
		gateway + "client a {\napps\n}":                               {`"a"`, "oauth is missing"},
		owners + "oauth https://example.com/mcp":                      {"password is missing"},
		"origins *":                                                   {"origins", "wildcard"},
		"origins https://example.com/page":                            {"origins", "no path"},
		"origins localhost:6274":                                      {"origins", "http://localhost:6274"},
		gateway + "owner_from anna":                                   {"owner_from", ":10"},
		clientBlock("a", ""):                                          {"password"},
		gateway + clientBlock("a", "payees DE38999500000000002001"):   {"payees", "check digits", ":12"},
		gateway + clientBlock("a", "accounts Giro"):                   {"accounts", ":12"},
		gateway + clientBlock("a", "expires 2027-02-30"):              {"expires", "YYYY-MM-DD", ":12"},
		gateway + clientBlock("a", "token_sha256 hunter2"):            {"token_sha256", "64 hex", ":12"},
		gateway + clientBlock("a", "upstream x"):                      {"unknown option", "token_sha256"},
		gateway + clientBlock("a", "") + clientBlock("a", ""):         {"twice"},
		gateway + clientBlock("gateway", ""):                          {"name of its own"},
		gateway + "client a {\nscopes balance\n}":                     {"token_sha256 is missing"},
		"password hunter2\ngateway a-token\n" + clientBlock("a", ""):  {"shares a token"},
	} {
		err := validateOptions(options)
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "hunter") || strings.Contains(err.Error(), "0002001") {
				t.Errorf("%q: got %v, want %q and no secret", options, err, part)
			}
		}
	}
	if err := validateOptions(gateway + "max_daily 1.000,00 €\nscopes Balance, TRANSFER"); err != nil {
		t.Error(err)
	}
}

func TestSecretsAreReadAsSaved(t *testing.T) {
	t.Setenv("SECRET", "  a {b} c ")
	for _, value := range []string{"{env.SECRET}", "{file." + writeFile(t, "secret", "\ufeffa {b} c\r\n") + "}", "a {b} c"} {
		if got, err := resolve(value); got != "a {b} c" || err != nil {
			t.Errorf("%s: %q, %v", value, got, err)
		}
	}
}
