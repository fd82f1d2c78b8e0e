package simulator

import (
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"
	"time"
)

const (
	extensions = "http://ws.apache.org/xmlrpc/namespaces/extensions"
	javaString = "java.lang.String"
	javaMap    = "java.util.HashMap"
)

type xmlValue struct {
	Bare  string `xml:",chardata"`
	Typed *struct {
		XMLName  xml.Name
		Text     string     `xml:",chardata"`
		Elements []xmlValue `xml:"data>value"`
		Members  []struct {
			Name  string   `xml:"name"`
			Value xmlValue `xml:"value"`
		} `xml:"member"`
	} `xml:",any"`
}

func decodeCall(body []byte) (method string, args []any, err error) {
	var call struct {
		XMLName xml.Name   `xml:"methodCall"`
		Method  string     `xml:"methodName"`
		Params  []xmlValue `xml:"params>param>value"`
	}
	if err = xml.Unmarshal(body, &call); err == nil {
		args, err = decodeValues(call.Params)
	}
	if err != nil {
		return call.Method, nil, fmt.Errorf("Failed to parse XML-RPC request: %w", err)
	}
	return call.Method, args, nil
}

func decodeValues(values []xmlValue) (decoded []any, err error) {
	decoded = make([]any, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		decoded[i], err = values[i].decode()
	}
	return decoded, err
}

func (v xmlValue) decode() (any, error) {
	if v.Typed == nil {
		return v.Bare, nil
	}
	text := strings.TrimSpace(v.Typed.Text)
	switch v.Typed.XMLName.Local {
	case "string":
		return v.Typed.Text, nil
	case "int", "i4":
		number, err := strconv.ParseInt(text, 10, 32)
		return int(number), err
	case "double":
		return strconv.ParseFloat(text, 64)
	case "boolean":
		if text == "0" || text == "1" {
			return text == "1", nil
		}
	case "dateTime.iso8601":
		return time.ParseInLocation("20060102T15:04:05", text, berlin)
	case "array":
		return decodeValues(v.Typed.Elements)
	case "struct":
		members := map[string]any{}
		for _, member := range v.Typed.Members {
			value, err := member.Value.decode()
			if err != nil {
				return nil, err
			}
			members[member.Name] = value
		}
		return members, nil
	case "nil":
		if v.Typed.XMLName.Space == extensions {
			return nil, nil
		}
	}
	return nil, fmt.Errorf("Unknown type or value: %s", v.Typed.XMLName.Local)
}

// signature names the Java classes of arguments. A nil passes for a string.
func signature(args []any) string {
	classes := make([]string, len(args))
	for i, arg := range args {
		switch arg.(type) {
		case string, nil:
			classes[i] = javaString
		case map[string]any:
			classes[i] = javaMap
		case int:
			classes[i] = "java.lang.Integer"
		case float64:
			classes[i] = "java.lang.Double"
		default:
			classes[i] = "java.lang.Object"
		}
	}
	return strings.Join(classes, ", ")
}
