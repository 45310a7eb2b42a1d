package io.skewctl.core.testing;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.skewctl.core.document.Documents;
import io.skewctl.core.document.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Tree helpers for the builders. */
final class Json {
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private Json() {}

    static ObjectNode empty() {
        return MAPPER.createObjectNode();
    }

    /** {@code id} is a name, or {@code namespace/name}. */
    static ObjectNode object(String apiVersion, String kind, String id) {
        ObjectNode object = empty().put("apiVersion", apiVersion).put("kind", kind);
        ObjectNode metadata = object.putObject("metadata").put("name", name(id));
        metadata.put("creationTimestamp", ClusterBuilder.CREATED);
        if (id.contains("/")) {
            metadata.put("namespace", id.substring(0, id.indexOf('/')));
        }
        return object;
    }

    static String name(String id) {
        return id.substring(id.indexOf('/') + 1);
    }

    static List<ObjectNode> parse(String yaml) {
        List<ObjectNode> documents = new ArrayList<>();
        for (Value document : Documents.parse("test YAML", yaml)) {
            try {
                documents.add((ObjectNode) MAPPER.readTree(Documents.toJson(document)));
            } catch (JsonProcessingException e) {
                throw new IllegalArgumentException(e);
            }
        }
        return documents;
    }

    static void merge(ObjectNode target, String yaml) {
        parse(yaml).forEach(document -> merge(target, document));
    }

    /** Objects merge key by key; anything else replaces what was there. */
    static void merge(ObjectNode target, JsonNode patch) {
        for (Map.Entry<String, JsonNode> field : patch.properties()) {
            if (target.get(field.getKey()) instanceof ObjectNode inner
                    && field.getValue().isObject()) {
                merge(inner, field.getValue());
            } else {
                target.set(field.getKey(), field.getValue().deepCopy());
            }
        }
    }
}
