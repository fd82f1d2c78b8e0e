package sepa_test

import (
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

func Example() {
	fmt.Println(sepa.ParseAmount("1.234,50 €"))
	fmt.Println(sepa.ParseIBAN("de89 3704 0044 0532 0130 00"))
	fmt.Println(sepa.Text("Café „Süß“", sepa.MaxName))
	// Output:
	// 1234.50 <nil>
	// DE89370400440532013000 <nil>
	// Cafe 'Süß' <nil>
}
