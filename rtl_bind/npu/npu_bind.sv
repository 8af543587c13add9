// Probes every instance of the NPU. Its precision bit is read only if the binding names it.
bind `LOCKSTEP_NAME_MODULE lockstep_npu_probe #(
`ifdef LOCKSTEP_NAME_PRECISION
    .SeesPrecision(1'b1),
`endif
`ifdef LOCKSTEP_NPU_SEES_STATE
    .Rows($size(`LOCKSTEP_NAME_ACC)),
    .Columns($size(`LOCKSTEP_NAME_ACTIVATIONS)),
`endif
    .IndexBits($bits(`LOCKSTEP_NAME_RESULT_INDEX))
) u_lockstep (
    .clk(`LOCKSTEP_NAME_CLK),
`ifdef LOCKSTEP_NAME_RST
    .rst_n(!`LOCKSTEP_NAME_RST),
`else
    .rst_n(`LOCKSTEP_NAME_RST_N),
`endif
    .npu_valid(`LOCKSTEP_NAME_NPU_VALID),
    .npu_ready(`LOCKSTEP_NAME_NPU_READY),
    .npu_instruction(`LOCKSTEP_NAME_NPU_INSTRUCTION),
    .result_valid(`LOCKSTEP_NAME_RESULT_VALID),
    .result_index(`LOCKSTEP_NAME_RESULT_INDEX),
    .result_data(`LOCKSTEP_NAME_RESULT_DATA),
    .result_ready(`LOCKSTEP_NAME_RESULT_READY),
`ifdef LOCKSTEP_NAME_PRECISION
    .precision(`LOCKSTEP_NAME_PRECISION)
`else
    .precision(1'b0)
`endif
);
