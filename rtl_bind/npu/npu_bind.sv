// Probes every instance of module npu. Its precision bit has no published name, so is not read.
bind npu lockstep_npu_probe u_lockstep (.precision(1'b0), .*);
