// In our own npu.sv the precision bit has a known name, so it is compared too.
bind npu lockstep_npu_probe #(.SeesPrecision(1'b1)) u_lockstep (.precision(int16_mode), .*);
