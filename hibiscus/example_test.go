package hibiscus_test

import (
	"context"
	"fmt"
	"log"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func Example() {
	server := simulator.New(simulator.Options{}) // stands in for your Hibiscus
	defer server.Close()
	if err := server.Listen("127.0.0.1:0"); err != nil {
		log.Panic(err)
	}

	client, err := hibiscus.New(hibiscus.Config{URL: server.URL(), Pin: server.Fingerprint()})
	if err != nil {
		log.Panic(err)
	}
	defer client.Close()
	client = client.WithPassword("secret")

	order := hibiscus.Order{Account: 1, Name: "Anna", IBAN: "DE89370400440532013000", Amount: 12_50, Purpose: "Kino"}
	switch _, err := client.CreateOrder(context.Background(), order); {
	case err == nil:
		fmt.Println("stored; the next sync sends it")
	case hibiscus.NoEffect(err):
		fmt.Println("not stored:", err)
	default:
		fmt.Println("may be stored, so look before you try again:", err)
	}
	// Output: stored; the next sync sends it
}
