package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestPrintsItsURLAndServesStats(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	stdout, writer := io.Pipe()
	go func() { writer.CloseWithError(run(ctx, []string{"--orders", "3", "--transactions", "5"}, writer)) }()
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	client := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}
	reply, err := client.Get(strings.TrimSpace(url) + "/simulator/stats")
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	var got struct{ Orders []any }
	if err := json.NewDecoder(reply.Body).Decode(&got); err != nil || len(got.Orders) != 3 {
		t.Errorf("orders %v, error %v", got.Orders, err)
	}
}

func TestRefusesBadArguments(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	for arg, words := range map[string]string{"--listen=:0": "loopback", "--bank=kind": "wrong-pin", "--orders=-1": "0 to", "serve": "--help"} {
		if err := run(ctx, []string{arg}, io.Discard); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: %v", arg, err)
		}
	}
}
