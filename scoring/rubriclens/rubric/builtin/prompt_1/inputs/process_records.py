import sys, os, json, yaml
from datetime import *

cfg = None
out = []
n = 0

def load(p):
    global cfg
    f = open(p)
    cfg = yaml.load(f, Loader=yaml.Loader)

def go():
    global n
    if cfg["use_legacy_paths"] == True or cfg["use_legacy_paths"] == "true":
        p = cfg["paths"]["legacy_data_source"]
    else:
        p = cfg["paths"]["data_source"]
    if os.path.exists(p) == False:
        print("no data!!")
        return
    t = ""
    for l in open(p).readlines():
        t = t + l
    d = json.loads(t)["users"]
    for i in range(len(d)):
        n = n + 1
        try:
            if d[i]["profile"]["country"] == "USA":
                if eval(str(d[i]["stats"]["age"])) > cfg["validation_rules"]["min_age_years"]:
                    if d[i]["stats"]["total_posts"] > cfg["validation_rules"]["minimum_posts"]:
                        x = {}
                        x["user_id"] = d[i]["id"]
                        x["full_name"] = d[i]["first_name"] + " " + d[i]["last_name"]
                        x["email"] = d[i]["contact"]["email"]
                        if (datetime.now() - datetime.strptime(d[i]["metadata"]["last_login"], "%Y-%m-%d")).days < 30:
                            x["status"] = "active"
                        else:
                            x["status"] = "inactive"
                        out.append(x)
        except:
            pass

if len(sys.argv) > 1:
    load(sys.argv[1])
else:
    load("config.yaml")
go()
print("looked at " + str(n))
print(json.dumps(out, indent=2))
