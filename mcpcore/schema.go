package mcpcore

import (
	"maps"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

func inputSchema(params []param) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range params {
		schema.Properties[p.name] = p.schema
		schema.PropertyOrder = append(schema.PropertyOrder, p.name)
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return schema
}

// outputSchema describes a result type, from its json and jsonschema tags.
func outputSchema[T any]() *jsonschema.Schema {
	orNull := []string{"null", "string"}
	schema, err := jsonschema.For[T](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[sepa.Amount]():   {Type: "string"},
		reflect.TypeFor[hibiscus.ID]():   {Types: orNull},
		reflect.TypeFor[hibiscus.Date](): {Types: orNull},
	}})
	if err != nil {
		panic(err) // it depends on the type alone, so the snapshot test would show it
	}
	return portable(schema)
}

// portable lets objects have more fields, as Hibiscus's rows and later versions
// do, and drops the null that the library allows for every list. Other type
// arrays become anyOf, which means the same and which more clients can read.
func portable(schema *jsonschema.Schema) *jsonschema.Schema {
	schema.AdditionalProperties = nil
	if schema.Items != nil {
		schema.Type, schema.Types = "array", nil
		portable(schema.Items)
	}
	for _, kind := range schema.Types {
		schema.AnyOf = append(schema.AnyOf, &jsonschema.Schema{Type: kind})
	}
	schema.Types = nil
	for property := range maps.Values(schema.Properties) {
		portable(property)
	}
	return schema
}
