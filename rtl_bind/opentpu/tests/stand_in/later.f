// The stand-in with the names and parameters of openTPU's later revision.
+define+OTPU_LATER
tb_top.sv
otpu_top.sv
otpu_slice.sv
otpu_seq.sv
otpu_mxu.sv
otpu_tmem.sv
otpu_actram.sv
otpu_dram.sv
otpu_native_mem.sv
otpu_ram_1r1w.sv
otpu_ram_1r1w_be.sv
