// The bins of the first release, so that its nights can still be read.
#include "harness/coverage/bins.h"

#define OTPU_CHECKSUM 693840867U
#define NPU_CHECKSUM 2746739065U

static const char *const otpu[] = {
    "instructions||NOP,LI,ADDI,LOOP,BAR,LD,ST,GATHER",
    "instructions|HALT|,chain",
    "instructions|RLD|,raw|,mul|,bound",
    "instructions|WAITW|eq,ne,ge2,ge3",
    "instructions|MM|,unit|,acc|,rmax|,ascale|int8,int4,fp4,nvfp4|,pair|,rsc",
    "instructions|QACT|,row|,cscale|,rscale|,dup",
    "instructions|QST|,row|,half",
    "instructions|VOP.OUTER|vector_gate,scalar_gate,unit_gate",
    "instructions|DSTEP|,zero",
    "instructions|STREAM|,zero|gated_delta,delta,x,a|scalar_gate,vector_gate,unit_gate|,output",
    ("VOP "
     "operands|VOP|ADD,SUB,RSUB,MUL,MAX,MIN,OUTER,7,COPY,EXP2,RECIP,RSQRT,ABS,FILL,EXP2SUB,LOG2,"
     "RSUM,RMAX,RSSQ,RDOT,ARGMAX|full,row,column,imm|a,b|zero,minus_zero,denormal,normal,inf,nan"),
    ("shapes|shape|LD.words,ST.words,VOP.rows,VOP.cols,reduction.cols,OUTER.cols,MM.N,MM.M,MM.KB,"
     "QACT.rows,QACT.KB,QST.rows,QST.KB,GATHER.rows,GATHER.cols,DSTEP.rows,DSTEP.cols64|zero,one,"
     "part,whole,ragged,limit"),
    "addresses|address|LD,ST,RLD,MM,QACT,QST,VOP,DSTEP|absolute,register,wrapping",
    "accumulators|acc|positive,negative|to24bits,to32bits,to36bits,wider",
    "dependences||RAW,WAR,WAW|dma,mxu,quantizer,vpu,collective|dma,mxu,quantizer,vpu,collective",
    "loops|LOOP|depth1,depth2,depth3,depth4|skipped,once,repeated|,register",
    NULL};

static const char *const npu[] = {
    ("command "
     "pairs|pair|LOAD_W,LOAD_A,COMPUTE,COMPUTE_ACC,SWAP,SET_PREC,ignored,NOP|LOAD_W,LOAD_A,COMPUTE,"
     "COMPUTE_ACC,SWAP,SET_PREC,ignored,NOP|int8,int16|,held"),
    "data||LOAD_W,LOAD_A|int8,int16|lowest,minus_one,zero,highest,other",
    "accumulators|acc|positive,negative|to24bits,to32bits,to36bits,wider", NULL};

json_t *outline_of_version_1(uint64_t checksum) {
    if (checksum != OTPU_CHECKSUM && checksum != NPU_CHECKSUM)
        return NULL;
    json_t *outline = json_array();
    for (const char *const *text = checksum == OTPU_CHECKSUM ? otpu : npu; *text; text++)
        json_array_append_new(outline, json_string(*text));
    return outline;
}
