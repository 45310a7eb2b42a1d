package io.skewctl.core.load.objects;

import io.skewctl.core.document.Value;
import io.skewctl.core.model.Owner;
import io.skewctl.core.model.VirtualMachine;
import java.util.Map;
import java.util.TreeMap;

/** Reads KubeVirt's VirtualMachineInstances. */
public final class VirtualMachineReader {
    private VirtualMachineReader() {}

    /** One that is still starting does not say yet whether it can migrate, and is left out. */
    public static Map<Owner, VirtualMachine> read(ObjectsByKind objects) {
        Map<Owner, VirtualMachine> machines = new TreeMap<>();
        for (Value machine : objects.all(Kind.VIRTUAL_MACHINE_INSTANCE)) {
            for (Value condition : machine.get("status").get("conditions").items()) {
                if (condition.get("type").text("").equals("LiveMigratable")) {
                    machines.put(
                            new Owner(
                                    VirtualMachine.GROUP,
                                    VirtualMachine.KIND,
                                    Metadata.namespace(machine),
                                    Metadata.name(machine)),
                            new VirtualMachine(
                                    machine.get("spec").get("evictionStrategy").text(""),
                                    condition.get("status").text("").equals("True")));
                }
            }
        }
        return machines;
    }
}
